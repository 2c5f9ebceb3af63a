// Loops as Fortran applications write them: limiters, masks, blocks of scratch and lists of cells.
// What is said of gfortran here was seen in version 12, at -O3 with AVX2.
#include "fixture.h"

#include <string.h>

static const char *hints_of(const char *body)
{
    return hints_of_subroutine("(n, a, b, c, d, m, wet)\n"
                               "real(8) :: a(n), b(n), c(n, n), d(n, n), x, y, z\n"
                               "integer m(n)\nlogical wet(n)",
                               body, GFORTRAN)
        .all;
}

TEST(a_limiter_needs_the_flag_for_conditions)
{
    assert_contains(hints_of("if (a(i) > 0) b(i) = max(a(i), b(i))"), "-fno-trapping-math");
    static const char *const sunk[] = {
        "y = a(i) * b(i)\nif (a(i) > 0) y = 0\nb(i) = y",
        "y = a(i) * b(i)\nif (a(i) > 0) b(i) = y",
        "z = min(a(i), b(i))\ny = z\nif (a(i) * b(i) < 0) y = 0\nb(i) = y * a(i)",
    };
    for (size_t i = 0; i < COUNT_OF(sunk); i++)
        assert_contains(hints_of(sunk[i]), "needed on only one side of");
    static const char *const vectorized[] = {
        "if (a(i) > 0) then\nc(i, 1) = min(a(i), b(i))\nelse\nd(i, 1) = min(a(i), b(i))\nend if",
        "y = a(i) * b(i)\nif (y > 0) y = 0\nb(i) = y + a(i)",
        "y = b(i)\nif (a(i) > 0) y = 0\nb(i) = y + a(i)",
        "y = a(i) * b(i)\nc(i, 1) = y\nif (a(i) > 0) b(i) = y",
        "y = a(i) * b(i)\nif (a(i) > 0) b(i) = y\nc(i, 1) = y",
    };
    for (size_t i = 0; i < COUNT_OF(vectorized); i++)
        assert_lacks(hints_of(vectorized[i]), "vector-branch");
}

TEST(no_flag_is_advised_where_a_logical_selects)
{
    assert_contains(hints_of("if (wet(i)) a(i) = 3 * b(i)"), "-fno-trapping-math");
    assert_contains(hints_of("if (m(i) == 1) then\na(i) = 3 * b(i)\nelse\na(i) = 0\nend if"),
                    "-fno-trapping-math");
    static const char *const scalar[] = {
        "if (wet(i)) then\na(i) = 3 * b(i)\nelse\na(i) = 0\nend if",
        "if (wet(i) .eqv. .true.) then\na(i) = 3 * b(i)\nelse\na(i) = 0\nend if",
        "x = 0\nif (wet(i)) x = 3 * b(i)\na(i) = x",
        ("if (a(i) < 1) then\nwet(i) = .false.\nif (a(i) < 0) a(i) = 3 * a(i)\nelse\n"
         "wet(i) = .true.\nend if"),
    };
    for (size_t i = 0; i < COUNT_OF(scalar); i++)
        assert_lacks(hints_of(scalar[i]), "-fno-trapping-math");
}

static const char *hints_with_callee(int steps)
{
    Text text = {arena};
    text_add(&text, "do i = 2, n ! hot\nif (a(i) > 0) b(i) = f(a(i)) + f(a(i - 1))\nend do\n"
                    "contains\nreal(8) function f(u)\nreal(8) u\nf = u\n");
    for (int i = 0; i < steps; i++)
        text_add(&text, "f = f * u + 3\n");
    text_add(&text, "end function");
    return hints_of(text_string(&text));
}

TEST(no_flag_is_advised_beside_a_function_too_long_to_inline)
{
    assert_contains(hints_with_callee(5), "-fno-trapping-math");
    assert_lacks(hints_with_callee(45), "-fno-trapping-math");
}

TEST(a_mask_on_a_stream_comes_with_its_limit)
{
    assert_contains(hints_of("do j = 1, n ! outer\ndo i = 1, n ! hot\n"
                             "if (c(i, j) > 0) d(i, j) = 3 * c(i, j)\nend do\nend do"),
                    "only if the condition is hard to predict");
}

TEST(declared_scratch_is_in_the_cache)
{
    static const char sweep[] = "real(8) u(%d, 200), v(%d, 200)\ndo j = 1, n ! outer\n"
                                "do i = 1, n ! hot\nu(i, j) = 3 * v(i, j)\nend do\nend do";
    assert_lacks(hints_of(arena_printf(arena, sweep, 128, 128)), "memory-bound");
    assert_contains(hints_of(arena_printf(arena, sweep, 4000, 4000)), "memory-bound");
    static const char passes[] = "real(8) u(%d), v(%d)\ndo i = 1, n ! hot\nu(i) = 3 * v(i)\n"
                                 "end do\ndo i = 1, n ! hot\nv(i) = v(i) + u(i)\nend do";
    assert_lacks(hints_of(arena_printf(arena, passes, 32, 32)), "fusion");
}

TEST(components_gathered_through_one_list_are_a_gather)
{
    assert_contains(hints_of("do j = 1, 3 ! outer\ndo i = 1, n ! hot\nd(i, j) = c(m(i), j)\n"
                             "end do\nend do"),
                    "gather through m(i)");
}

TEST(a_transposition_is_not_told_to_store_transposed)
{
    const char *hints =
        hints_of("do j = 1, n ! outer\ncall setup(j)\ndo i = 1, n ! hot\n"
                 "d(i, j) = c(j, i)\nend do\ndo i = 1, n\na(i) = 0\nend do\nend do");
    assert_contains(hints, "is itself the transposition");
}

TEST(a_short_call_does_not_hide_a_stride)
{
    const char *hints = hints_of("do i = 1, n ! outer\ndo j = 1, n ! hot\n"
                                 "c(i, j) = bigger(d(i, j), c(i, j))\nend do\nend do");
    assert_contains(hints, "calls bigger");
    assert_contains(hints, "make the loop over i the innermost, if");
}

TEST(one_warning_names_all_undecided_macros)
{
    write_case("kernel.F90",
               "subroutine kernel(n, a)\nreal a(n)\ndo i = 1, n ! hot\n#ifdef TIDES\na(i) = 1\n"
               "#endif\n#if defined(ICE) && LEVELS > 2\na(i) = 2\n#endif\nend do\nend\n",
               GFORTRAN);
    assert_contains(HINTS("--src", ".").err, "after --, for TIDES, ICE, LEVELS");
}

TEST(a_macro_with_parameters_takes_its_default)
{
    write_case("kernel.F90",
               "#ifndef AT\n#define AT(i) a(i)\n#endif\nsubroutine kernel(n, a, s)\nreal a(n)\n"
               "do i = 1, n ! hot\ns = s + AT(i)\nend do\nend\n",
               GFORTRAN);
    assert_contains(HINTS("--src", ".").all, "vector-reduction");
}

TEST(a_cold_lone_sum_is_left_alone_beside_a_hot_loop_elsewhere)
{
    write_file("kernel.f90", "subroutine kernel(n, a)\nreal a(n)\ndo i = 1, n\na(i) = 2 * a(i)\n"
                             "end do\nend\nsubroutine total(n, a, s)\nreal a(n)\ndo i = 1, n\n"
                             "s = s + a(i)\nend do\nend\n");
    write_file("report.txt",
               "Name\tModule\tCoverage (%)\tMax Time Over Threads (s)\tNb Threads\n"
               "►kernel_\texec\t99.8\t99.8\t1\n○Loop 1 - kernel.f90:3-4 - exec\t\t99.8\t99.8\t1\n"
               "►total_\texec\t0.2\t0.2\t1\n○Loop 2 - kernel.f90:9-10 - exec\t\t0.2\t0.2\t1\n");
    assert_lacks(HINTS("--src", ".", "--all").all, "vector-reduction");
}

static const char *hints_of_levels(const char *body)
{
    return hints_of(arena_printf(arena,
                                 "do k = 1, n\ndo j = 1, n ! outer\ndo i = 1, n ! hot\n%s\n"
                                 "end do\nend do\nend do",
                                 body));
}

TEST(no_flag_is_advised_for_arithmetic_on_one_level)
{
    static const char *const rare[] = {
        "if (k == m(i)) c(i, j) = 3 * d(i, j)",
        "if (m(i) .eq. k + 1 .and. a(i) > 0) c(i, j) = 3 * d(i, j)",
        "if (j == m(i) - 1) then\nif (a(i) > 0) c(i, j) = 3 * d(i, j)\nend if",
        "if (k /= m(i)) cycle\nc(i, j) = 3 * d(i, j)",
        "if (k == m(i)) x = x + c(i, j) * d(i, j)",
    };
    for (size_t i = 0; i < COUNT_OF(rare); i++)
        assert_lacks(hints_of_levels(rare[i]), "-fno-trapping-math");
    static const char *const common[] = {
        "if (k <= m(i)) c(i, j) = 3 * d(i, j)",
        "if (k /= m(i)) c(i, j) = 3 * d(i, j)",
        "if (k == m(i)) then\nc(i, j) = 0\nelse\nc(i, j) = 3 * d(i, j)\nend if",
    };
    for (size_t i = 0; i < COUNT_OF(common); i++)
        assert_contains(hints_of_levels(common[i]), "-fno-trapping-math");
}

TEST(no_flag_is_advised_for_a_costly_arm)
{
    static const char *const costly[] = {
        "if (a(i) > 0) b(i) = 3 * a(i)**0.3d0",
        "if (a(i) > 0) then\nb(i) = 3 * a(i)\nelse\nb(i) = b(i)**x\nend if",
        "if (a(i) < 0) cycle\nb(i) = 3 * a(i)**0.3d0",
        "if (a(i) > 0) b(i) = 3 * log(a(i))",
        "if (a(i) > 0) then\nb(i) = 3 * a(i)\nelse\nb(i) = exp(a(i))\nend if",
    };
    for (size_t i = 0; i < COUNT_OF(costly); i++)
        assert_lacks(hints_of(costly[i]), "-fno-trapping-math");
    assert_contains(hints_of("if (a(i) > 0) b(i) = 3 * a(i)**2"), "-fno-trapping-math");
    assert_contains(hints_of("if (m(i) > 0) b(i) = 3 * exp(a(i))"), "-fno-trapping-math");
}

static const char *hints_of_cells(const char *body)
{
    return hints_of(arena_printf(arena,
                                 "real(8) e(mx, n, n, n)\ndo k = 1, n\ndo j = 1, n ! outer\n"
                                 "do i = 1, n ! hot\n%s\nend do\nend do\nend do",
                                 body));
}

TEST(a_face_is_no_field)
{
    assert_contains(hints_of_cells("e(1, i, j, k) = x * e(2, i, j, k)"), "an array of its own");
    assert_lacks(hints_of_cells("e(1, i, j, k) = x * e(n, i, j, k)"), "memory-bound");
    assert_lacks(hints_of_cells("e(1, i, j, k) = x * e(mx, i, j, k)"), "an array of its own");
}

static const char *hints_across(const char *statement)
{
    write_file("kernel.f90",
               arena_printf(arena,
                            "subroutine kernel(n, c, d, e)\ninterface summed; end interface; "
                            "real(8) c(n, n), d(n, n), e(n, n)\n"
                            "do j = 1, n\ndo i = 1, n\nc(i, j) = 2 * d(i, j)\nend do\nend do\n%s\n"
                            "do j = 1, n\ndo i = 1, n\ne(i, j) = x * d(i, j)\nend do\nend do\n"
                            "end\n",
                            statement));
    write_file("report.txt",
               "Name\tModule\tCoverage (%)\tMax Time Over Threads (s)\tNb Threads\n"
               "►kernel_\texec\t100\t100\t1\n○Loop 1 - kernel.f90:4-5 - exec\t\t50\t50\t1\n"
               "○Loop 2 - kernel.f90:10-11 - exec\t\t50\t50\t1\n");
    return HINTS("--src", ".").all;
}

TEST(loops_take_no_turns_across_a_call_on_their_arrays)
{
    assert_contains(hints_across("call tick(n)"), "take turns");
    assert_lacks(hints_across("call swap_edges(d)"), "take turns");
    assert_lacks(hints_across("x = summed(c)"), "take turns");
    assert_lacks(hints_across("x = total(c)"), "take turns");
    assert_contains(hints_across("x = total(c)"), "memory-bound");
}

TEST(an_intrinsic_that_a_module_extends_is_still_the_intrinsic)
{
    write_case("kernel.f90",
               "module clocks\ntype instant\ninteger ticks\nend type\n"
               "interface abs\nmodule procedure abs_of_instant\nend interface\ncontains\n"
               "type(instant) function abs_of_instant(t)\ntype(instant) t\nabs_of_instant = t\n"
               "end function\nend module\n"
               "subroutine kernel(n, a, s)\nuse clocks\nreal(8) a(n), s\n"
               "do i = 1, n ! hot\ns = s + abs(a(i))\nend do\nend\n",
               GFORTRAN);
    assert_contains(HINTS("--src", ".").all, "s is a floating-point sum");
}

TEST(a_red_black_sweep_is_no_sparse_row)
{
    assert_contains(hints_of("do j = 2, n ! outer\ndo i = 2 + mod(j, 2), n, 2 ! hot\n"
                             "c(i, j) = x * (c(i - 1, j) + c(i + 1, j) - d(i, j))\nend do\nend do"),
                    "memory-bound");
}

TEST(an_allocatable_component_is_as_large_as_any_array)
{
    static const char source[] = "type field\nreal(8), allocatable :: v(:, :), w(:)\nend type\n"
                                 "type(field) f\n%s";
    assert_contains(hints_of(arena_printf(arena, source,
                                          "do j = 1, n ! outer\ndo i = 1, n ! hot\n"
                                          "c(i, j) = c(i, j) + f%v(i, j)\nend do\nend do")),
                    "(of c and f%v)");
    assert_contains(
        hints_of(arena_printf(arena, source, "do i = 1, n ! hot\na(i) = 2 * f%w(m(i))\nend do")),
        "vector-gather");
}

TEST(no_swap_makes_a_recurrence_the_innermost_loop)
{
    static const char nest[] = "do i = 2, n ! outer\ndo j = 2, n ! hot\n"
                               "c(i, j) = d(i, j) / (1 - c(%s))\nend do\nend do";
    assert_lacks(hints_of(arena_printf(arena, nest, "i - 1, j")), "swap the loops");
    assert_lacks(hints_of(arena_printf(arena, nest, "i - 1, j")), "i innermost");
    assert_contains(hints_of(arena_printf(arena, nest, "i, j - 1")), "swap the loops");
}

TEST(an_element_beyond_the_bounds_is_not_among_those_written)
{
    static const char nest[] = "do k = n, 3, -1 ! outer\nl = k - 1\ndo i = 1, %s ! hot\n"
                               "a(i) = a(i) - a(l) * c(i, k)\nend do\nend do";
    assert_lacks(hints_of(arena_printf(arena, nest, "k - 2")), "lies among");
    assert_contains(hints_of(arena_printf(arena, nest, "n")), "lies among");
}

TEST(a_window_or_a_batch_of_matrices_is_in_the_cache)
{
    assert_lacks(hints_of("do k = 1, n - 9 ! hot\nl = m(k)\n"
                          "a(k + 1:k + l) = a(k + 1:k + l) + x * b(1:l)\nend do"),
                 "memory-bound");
    assert_lacks(hints_of("real(8) e(n, m(1), m(1)), f(n, m(1), m(1))\nl = m(1)\ndo k = 1, l\n"
                          "do j = 1, l ! outer\ndo i = 1, n ! hot\n"
                          "e(i, j, 1) = e(i, j, 1) + f(i, j, k) * c(i, k)\nend do\nend do\nend do"),
                 "memory-bound");
}

TEST(a_function_with_many_conditions_is_not_inlined)
{
    Text text = {arena};
    text_add(&text, "do i = 2, n ! hot\nb(i) = f(a(i)) + f(a(i - 1))\nend do\n"
                    "contains\nreal(8) function f(u)\nreal(8) u\nf = u\n");
    for (int i = 0; i < 9; i++)
        text_addf(&text, "if (u > %d) f = f * u + 3\n", i);
    text_add(&text, "end function");
    assert_lacks(hints_of(text_string(&text)), "-fno-trapping-math");
}

TEST(roots_outlast_a_sum_as_divisions_do)
{
    assert_lacks(hints_of("x = x + sqrt(a(i)) / b(i) * sqrt(b(i))"), "vector-reduction");
}

TEST(a_loop_that_numbers_the_points_is_no_fill)
{
    static const char nest[] =
        "do j = 1, n ! outer\ndo i = 1, n ! hot\nc(i, j) = %s\nend do\nend do";
    assert_contains(hints_of(arena_printf(arena, nest, "0")), "only fills");
    assert_lacks(hints_of(arena_printf(arena, nest, "i")), "only fills");
}

TEST(a_transposition_that_stores_across_is_not_told_to_transpose)
{
    assert_lacks(hints_of("real(8) e(n, n, n), f(n, n, n)\ndo k = 1, n\ndo j = 1, n ! outer\n"
                          "do i = 1, n ! hot\ne(k, j, i) = f(i, j, k)\nend do\nend do\nend do"),
                 "store e transposed");
}

TEST(a_recurrence_under_a_directive_does_not_wait_for_memory)
{
    static const char nest[] = "do j = 1, n ! outer\n!$omp simd\ndo i = 2, n ! hot\n"
                               "c(i, j) = c(%s, j) + d(i, j)\nend do\nend do";
    assert_contains(hints_of(arena_printf(arena, nest, "i")), "memory-bound");
    assert_lacks(hints_of(arena_printf(arena, nest, "i - 1")), "memory-bound");
}

RUN_TESTS(CASE(a_limiter_needs_the_flag_for_conditions),
          CASE(no_flag_is_advised_where_a_logical_selects),
          CASE(no_flag_is_advised_beside_a_function_too_long_to_inline),
          CASE(a_mask_on_a_stream_comes_with_its_limit), CASE(declared_scratch_is_in_the_cache),
          CASE(components_gathered_through_one_list_are_a_gather),
          CASE(a_transposition_is_not_told_to_store_transposed),
          CASE(a_short_call_does_not_hide_a_stride), CASE(one_warning_names_all_undecided_macros),
          CASE(a_macro_with_parameters_takes_its_default),
          CASE(a_cold_lone_sum_is_left_alone_beside_a_hot_loop_elsewhere),
          CASE(no_flag_is_advised_for_arithmetic_on_one_level),
          CASE(no_flag_is_advised_for_a_costly_arm), CASE(a_face_is_no_field),
          CASE(loops_take_no_turns_across_a_call_on_their_arrays),
          CASE(an_intrinsic_that_a_module_extends_is_still_the_intrinsic),
          CASE(a_red_black_sweep_is_no_sparse_row),
          CASE(an_allocatable_component_is_as_large_as_any_array),
          CASE(no_swap_makes_a_recurrence_the_innermost_loop),
          CASE(an_element_beyond_the_bounds_is_not_among_those_written),
          CASE(a_window_or_a_batch_of_matrices_is_in_the_cache),
          CASE(a_function_with_many_conditions_is_not_inlined),
          CASE(roots_outlast_a_sum_as_divisions_do),
          CASE(a_loop_that_numbers_the_points_is_no_fill),
          CASE(a_transposition_that_stores_across_is_not_told_to_transpose),
          CASE(a_recurrence_under_a_directive_does_not_wait_for_memory))
