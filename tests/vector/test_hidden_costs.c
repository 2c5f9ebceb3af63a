// Costs that a loop's text does not show: calls behind intrinsics, passes behind array statements,
// and waits. What is said of gcc and gfortran here was seen in version 12.
#include "fixture.h"

#include <string.h>

static const char *in_fortran_with(const char *body, const char *options)
{
    return hints_of_subroutine("(n, a, b, c, g, m, u, v, z)\n"
                               "logical, parameter :: off = .false., on = .not. off\n"
                               "real(8) :: a(n), b(n), c(n, n), f(n, n), g(6, n), x\n"
                               "real(8) :: u(n, n, n), v(n, n, n)\n"
                               "complex(8) z(n)\ninteger m(n)",
                               body, options)
        .all;
}

static const char *in_fortran(const char *body)
{
    return in_fortran_with(body, GFORTRAN);
}

TEST(rounding_to_the_nearest_integer_is_a_call)
{
    assert_contains(in_fortran("a(i) = b(i) - x * anint(b(i) / x)"),
                    "anint(b(i) / x) is a call of the library");
    assert_contains(in_fortran("m(i) = nint(b(i))"), "int(x + sign(");
    assert_lacks(in_fortran_with("m(i) = nint(b(i))", GFORTRAN " -fno-trapping-math"), "nint");
    assert_lacks(in_fortran("a(i) = b(i) * nint(x)"), "nint");
    assert_lacks(in_fortran("a(i) = nint(b(i), 8)"), "nint");
    assert_lacks(in_fortran("a(i) = 2 * b(i)\nif (off) a(i) = anint(b(i))"), "anint");
    assert_contains(in_fortran("a(i) = anint(b(i))"), "converted back to the type of x");
    static const char in_c[] = "for (i = 0; i < n; i++) // hot\na[i] = round(b[i]);";
    assert_contains(hints_of_body(in_c, PLAIN_GCC).all, "copysign(0.5, x)");
    assert_lacks(hints_of_body(in_c, PLAIN_GCC " -ffast-math").all, "copysign");
    assert_lacks(hints_of_body(in_c, CUT_OFF).all, "copysign");
}

TEST(spacing_is_a_call)
{
    assert_contains(in_fortran("a(i) = b(i) + spacing(b(i))"), "abs(x)*epsilon(x)");
}

TEST(no_flag_is_advised_beside_an_intrinsic_without_a_vector_form)
{
    static const char guarded[] = "if (a(i) > 0) b(i) = 3 * b(i)\n%s";
    assert_contains(in_fortran(arena_printf(arena, guarded, "a(i) = sin(a(i))")),
                    "-fno-trapping-math");
    static const char *const scalar[] = {"a(i) = sin(a(i)) + cos(a(i))", "a(i) = fraction(a(i))",
                                         "z(i) = exp(z(i))"};
    for (size_t i = 0; i < COUNT_OF(scalar); i++)
        assert_lacks(in_fortran(arena_printf(arena, guarded, scalar[i])), "-fno-trapping-math");
}

TEST(a_sine_and_its_cosine_get_a_loop_each)
{
    assert_contains(in_fortran("x = x + a(i) * cos(b(i)) - sin(b(i))"), "joins sin(b(i)) and");
    assert_lacks(in_fortran("x = x + a(i) * cos(b(i)) - sin(a(i))"), "sincos");
    assert_lacks(in_fortran("x = a(i)\nc(i, 1) = sin(x)\nx = b(i)\nc(i, 2) = cos(x)"), "sincos");
    const char *said =
        hints_of_body("for (i = 0; i < n; i++) // hot\na[i] = cos(s * i) * sin(s * i);", PLAIN_GCC)
            .all;
    assert_contains(said, "sincos");
    assert_contains(said, "-ffast-math");
}

TEST(calls_leave_a_loop_that_something_else_keeps_scalar)
{
    assert_contains(in_fortran("a(i) = a(i - 1) * exp(-b(i))"), "as a recurrence keeps it scalar");
    assert_lacks(in_fortran("a(i) = b(i) * exp(-a(i - 1))"), "vector-call");
    assert_lacks(in_fortran("x = a(i - 1)\na(i) = b(i) * exp(-x)"), "vector-call");
    assert_contains(in_fortran("x = exp(b(i))\nif (x > 2) a(i) = x * fraction(a(i))"),
                    "the arithmetic under x > 2 keeps it scalar");
}

TEST(a_standard_unit_is_a_number)
{
    write_case("kernel.f90",
               "subroutine kernel(n, a)\nuse iso_fortran_env, only: error_unit\nimplicit none\n"
               "integer i, n\nreal(8) a(n)\ndo i = 1, n ! hot\na(i) = 2 * a(i) + 1\n"
               "if (a(i) < 0) call complain(error_unit)\nend do\nend\n",
               GFORTRAN);
    assert_lacks(HINTS("--src", ".").err, "few vectorization");
}

TEST(an_own_routine_for_errors_is_a_warning_too)
{
    static const char check[] = "a(i) = 2 * b(i) + x\nif (b(i) > 1) call %s(1)";
    assert_contains(in_fortran(arena_printf(arena, check, "model_abort")),
                    "if that is a rare report");
    assert_lacks(in_fortran(arena_printf(arena, check, "refine")), "vector-call");
}

TEST(a_modulus_is_a_call)
{
    assert_contains(in_fortran("a(i) = abs(z(i))"), "abs(z(i)) calls the library's hypot;");
    assert_lacks(in_fortran("a(i) = b(i) * abs(z(1))"), "hypot");
}

TEST(a_subscript_with_an_offset_under_a_condition_needs_a_wide_counter)
{
    static const char loop[] = "do i = %s, n ! hot\nif (a(i) > 0) a(i) = 3 * b(%s)\nend do";
    assert_contains(in_fortran(arena_printf(arena, loop, "m(1)", "i - 1")), "i as integer(8)");
    assert_contains(in_fortran(arena_printf(arena, loop, "2", "i + k")), "i as integer(8)");
    assert_lacks(in_fortran(arena_printf(arena, loop, "2", "i - 1")), "integer(8)");
    assert_lacks(in_fortran(arena_printf(arena, loop, "m(1)", "i + 1")), "integer(8)");
}

TEST(a_pointer_under_a_condition_needs_more_than_the_flag)
{
    const char *said = in_fortran(
        "real(8), pointer :: p(:)\ndo i = 1, n ! hot\nif (a(i) > 0) a(i) = 3 * p(i)\nend do");
    assert_lacks(said, "vector-branch");
    assert_contains(said, "plain arrays, or make them allocatable; also add -fno-trapping-math");
}

TEST(fast_math_is_kept_from_a_file_that_tests_for_nan)
{
    static const char body[] = "for (i = 0; i < n; i++) // hot\na[i] = exp(b[i]);\n%s";
    assert_contains(hints_of_body(arena_printf(arena, body, "// isnan"), PLAIN_GCC).all,
                    "build this file with -ffast-math");
    assert_contains(hints_of_body(arena_printf(arena, body, "k = isfinite(s);"), PLAIN_GCC).all,
                    "isfinite would not survive the flag, so move the loop to a file of its own");
}

static const char *said_with_callee_of(int steps)
{
    Text text = {arena};
    text_add(&text, "double elsewhere(double x)\n{\n");
    for (int i = 0; i < steps; i++)
        text_add(&text, "x = x * x + 1;\n");
    write_file("other.c", arena_printf(arena, "%sreturn x;\n}\n", text_string(&text)));
    return hints_of_body("for (i = 0; i < n; i++) // hot\na[i] = elsewhere(b[i]);", PLAIN_GCC).all;
}

TEST(a_callee_in_the_tree_is_judged_by_its_length)
{
    assert_contains(said_with_callee_of(2),
                    "at other.c:1, the compiler does not see here; let the");
    assert_contains(said_with_callee_of(30), "if it is short");
    assert_lacks(said_with_callee_of(100), "vector-call");
    write_file("other.c", "static double elsewhere(double x) { return x; }\n");
    assert_contains(HINTS("--src", ".").all, "whose body the compiler");
}

TEST(inlining_is_not_advised_where_other_calls_remain)
{
    write_file("other.c", "double elsewhere(double x) { return exp(x); }\n");
    assert_lacks(
        hints_of_body("for (i = 0; i < n; i++) // hot\na[i] = elsewhere(b[i]);", PLAIN_GCC).all,
        "inline it");
    write_file("other.c", "int nothing;\n");
    assert_contains(HINTS("--src", ".").all, "inline it");
    assert_lacks(
        hints_of_body("for (i = 0; i < n; i++) // hot\na[i] = elsewhere(b[i]) * exp(b[i]);",
                      PLAIN_GCC)
            .all,
        "inline it");
}

TEST(a_warning_does_not_hide_a_walk_down_rows_behind_pointers)
{
    assert_contains(
        hints_of_body("for (j = 0; j < n; j++)\nfor (i = 0; i < n; i++) { // hot\n"
                      "z[i][j] = 2 * z[i][j] + s;\nif (z[i][j] < 0) printf(\"low\");\n}",
                      PLAIN_GCC)
            .all,
        "vector-stride");
}

TEST(edges_are_not_split_off_where_another_condition_remains)
{
    static const char edges[] = "if (i == 1) a[i] = b[i];\nelse if (i == n - 1) a[i] = -b[i];\n"
                                "else %s a[i] = b[i + 1] / b[i - 1];";
    assert_contains(hints_of_body(arena_printf(arena, edges, ""), AVX2_GCC).all, "split the loop");
    assert_lacks(hints_of_body(arena_printf(arena, edges, "if (b[i - 1] > 0)"), AVX2_GCC).all,
                 "split the loop");
}

// A stencil over that many neighbours in each of three fields.
static const char *said_of_stencil_on_records(int neighbours)
{
    Text text = {arena};
    text_add(&text, "struct v { double x, y, z; };\nvoid kernel(int n, struct v ***restrict e, "
                    "struct v ***restrict c)\n{\nfor (int i = 1; i < n; i++)\n"
                    "for (int j = 1; j < n; j++)\nfor (int k = 1; k < n; k++) { // hot\n");
    for (const char *field = "xyz"; *field; field++) {
        text_addf(&text, "e[i][j][k].%c = c[i][j][k].%c", *field, *field);
        for (int at = 1; at < neighbours; at++)
            text_addf(&text, " + c[i - %d][j - %d][k - %d].%c", at & 1, at >> 1 & 1, at >> 2,
                      *field);
        text_add(&text, ";\n");
    }
    return hints_of_file("k.c", arena_printf(arena, "%s}\n}\n", text_string(&text))).all;
}

TEST(many_loads_of_single_fields_are_not_blamed_on_memory)
{
    assert_contains(said_of_stencil_on_records(2), "memory-bound");
    assert_lacks(said_of_stencil_on_records(8), "memory-bound");
}

TEST(an_exit_is_not_blamed_for_a_recurrence)
{
    CHECK_EXAMPLES(PLAIN_GCC, {"z[0][i] = b[i] / s; s = a[i] - z[0][i]; if (s == 0) exit(1);", ""},
                   {"z[0][i] = b[i] / 2; s = a[i] - z[0][i]; if (s == 0) exit(1);", "exit"});
}

TEST(many_stores_under_a_condition_may_make_the_flag_slower)
{
    static const char stores[] = "if (%s) then\nc(i, 1) = 2 * b(i)\nc(i, 2) = 3 * b(i)\n%s\nend if";
    assert_lacks(in_fortran(arena_printf(arena, stores, "a(i) > 0", "")), "slower on AMD");
    assert_contains(in_fortran(arena_printf(arena, stores, "a(i) > 0", "c(i, 3) = 5 * b(i)")),
                    "slower on AMD");
    assert_contains(in_fortran(arena_printf(arena, stores, "m(i) > 0", "c(i, 3) = 5 * b(i)")),
                    "loop over the runs");
}

TEST(a_list_of_points_becomes_runs)
{
    assert_contains(in_fortran("k = m(i)\na(k) = a(k) + b(k + 1) - b(k)"),
                    "finds its points through m(i)");
    assert_lacks(in_fortran("k = m(i)\na(k) = a(k) + c(i, 1) * (b(k + 1) - b(k))"), "runs");
    assert_lacks(in_fortran("k = m(i)\na(k) = 2 * a(k)"), "runs");
    assert_contains(in_fortran("k = m(i)\na(k) = b(k - 1) + b(k)"), "sort it");
    assert_lacks(in_fortran("k = m(i)\na(k) = a(k - 1) + b(k)"), "sort it");
}

TEST(a_buffer_is_advised_only_if_it_removes_every_scatter)
{
    static const char sum[] =
        "k = m(i)\nx = b(i)\na(k) = a(k) + ((x * 3 + 1) * x + 5) * x * x * x + 7\n%s";
    assert_contains(in_fortran(arena_printf(arena, sum, "")), "into a buffer");
    assert_lacks(in_fortran(arena_printf(arena, sum, "c(k, 1) = x")), "into a buffer");
}

TEST(many_pointers_get_one_hint)
{
    static const char loop[] = "real(8), pointer, dimension(:) :: p, q, r, s, t, w, y\n%s ! hot\n"
                               "p(i) = s(i) + t(i)\nq(i) = w(i) + y(i)\nr(i) = s(i) * y(i)\nend do";
    static const char *const headers[] = {"do i = 1, n", "do concurrent (i = 1:n)"};
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        const char *said = in_fortran(arena_printf(arena, loop, headers[i]));
        assert_contains(said, "pointer-array");
        assert_lacks(said, "pairs of its arrays");
    }
}

TEST(a_counter_that_is_an_argument_is_not_read_before_the_loop)
{
    write_case("kernel.f90",
               "subroutine kernel(i, n, a)\nreal(8) a(n)\ndo i = 1, n ! hot\nif (a(i) > 0) a(i) = "
               "3 * a(i)\nend do\nend\n",
               GFORTRAN);
    const char *said = HINTS("--src", ".").all;
    assert_contains(said, "-fno-trapping-math");
    assert_lacks(said, "also read i");
}

TEST(a_pointer_to_one_function_is_not_chosen_at_run_time)
{
    static const char body[] =
        "double (*g)(double)%s\nfor (i = 0; i < n; i++) // hot\na[i] = g(b[i]);";
    static const char *const fixed[] = {" = square;", "; g = square;"};
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        assert_lacks(hints_of_body(arena_printf(arena, body, fixed[i]), PLAIN_GCC).all,
                     "at run time");
    assert_contains(
        hints_of_body(arena_printf(arena, body, " = square; if (k) g = f;"), PLAIN_GCC).all,
        "at run time");
}

TEST(a_mask_is_not_blamed_for_rows_behind_pointers)
{
    assert_contains(hints_of_body("if (p[i] & k) b[i] += s / a[i];", PLAIN_GCC).all,
                    "vector-branch");
    assert_lacks(hints_of_body("if (p[i] & k) rows[i][0] += s / a[i];", PLAIN_GCC).all,
                 "vector-branch");
}

TEST(code_under_a_false_parameter_costs_nothing)
{
    static const char *const live[] = {"on", ".not. off"}, *const dead[] = {"off", ".not. on"};
    static const char power[] = "a(i) = 2 * b(i)\nif (%s) a(i) = b(i)**3.0";
    for (size_t i = 0; i < COUNT_OF(live); i++) {
        assert_contains(in_fortran(arena_printf(arena, power, live[i])), "pow");
        assert_lacks(in_fortran(arena_printf(arena, power, dead[i])), "pow");
    }
}

static const char *in_passes(const char *use)
{
    return in_fortran(arena_printf(arena,
                                   "do k = 2, n ! hot\nf = u(:, :, k)**2 / (1 + u(:, :, k))\n"
                                   "c = exp(v(:, :, k)) / (1 + v(:, :, k))\n%s\nend do",
                                   use));
}

TEST(array_statements_that_hand_values_on_become_one_nest)
{
    assert_contains(in_passes("u(:, :, k - 1) = f * c"), "hand values on through f and c");
    assert_contains(in_passes("u(2:, :, k - 1) = (f(2:, :) - f(:n - 1, :))\nv(:, :, k) = c"),
                    "hand values on through c;");
    assert_lacks(in_passes("u(:, :, k - 1) = 0"), "fusion");
    assert_contains(in_passes("u(:, :, k - 1) = c * f / sum(f)"), "hand values on through c;");
    assert_lacks(in_passes("u(:, :, k - 1) = f * c\ncall halo(f)"), "fusion");
}

TEST(a_recurrence_under_a_condition_runs_for_several_columns)
{
    static const char step[] =
        "x = (c(i - 1, j) - b(i)) * a(i)\nif (x > 0) x = x * b(i) + 1\nc(i, j) = x";
    assert_contains(in_fortran(arena_printf(
                        arena, "do j = 1, n ! outer\ndo i = 2, n ! hot\n%s\nend do\nend do", step)),
                    "run four of them side by side");
    assert_lacks(in_fortran(step), "side by side");
}

TEST(a_loop_over_the_values_of_one_point_does_not_excuse_their_layout)
{
    assert_contains(in_fortran("do j = 1, 6\ng(j, 1) = 0\nend do\ndo i = 1, n ! hot\n"
                               "x = sqrt(g(2, i)**2 + g(4, i)**2 + g(6, i)**2)\n"
                               "g(1, i) = g(1, i) + g(2, i) * x\ng(3, i) = g(3, i) + g(4, i) * x\n"
                               "end do"),
                    "keeps a point's values side by side");
}

TEST(pointers_that_may_overlap_are_still_pointers)
{
    write_case("kernel.f90",
               "subroutine kernel(n, old, new)\nreal(8), pointer :: old(:), new(:), spare(:)\n"
               "spare => old\nold => new\nnew => spare\n"
               "do i = 2, n ! hot\nnew(i) = old(i - 1) + old(i)\nend do\nend\n",
               GFORTRAN);
    const char *said = HINTS("--src", ".").all;
    assert_contains(said, "are pointers");
    assert_contains(said, "if the arrays do not overlap");
}

TEST(a_call_in_a_fortran_bound_is_made_once)
{
    assert_contains(in_fortran("a(i) = weight(b(i))"), "calls weight");
    assert_lacks(in_fortran("do i = 1, last(x) ! hot\na(i) = 2 * b(i) + x\nend do"), "calls last");
}

TEST(a_binding_is_not_taken_for_a_procedure_of_its_name)
{
    write_file("free.f90", "real(8) function weight(x)\nreal(8) x\nweight = x\nend\n");
    write_file("laws.f90",
               "module laws\ntype law\ncontains\nprocedure, nopass :: weight => inner\nend type\n"
               "interface\nreal(8) function inner(x)\nreal(8) x\nend\nend interface\nend\n");
    static const char head[] = "(n, a, l)\nuse laws\ntype(law) l(2)\nreal(8) a(n), weight";
    assert_contains(hints_of_subroutine(head, "a(i) = 2 * weight(a(i))", GFORTRAN).all,
                    "free.f90:1");
    const char *bound = hints_of_subroutine(head, "a(i) = 2 * l(k)%weight(a(i))", GFORTRAN).all;
    assert_contains(bound, "vector-call");
    assert_lacks(bound, "free.f90");
}

TEST(an_unrolled_loop_over_planes_leaves_them_streams)
{
    assert_contains(
        in_fortran("do i = 1, n ! hot\nc(i, 1) = a(i); c(i, 2) = 2 * a(i); c(i, 3) = 3 * a(i)\n"
                   "do k = 1, 6\nc(i, k) = c(i, k) * b(i)\nend do\nc(i, 4) = 1; c(i, 5) = 2; c(i, "
                   "6) = 3\nend do"),
        "other columns of c");
}

TEST(a_directive_goes_inside_a_macro_for_a_nest)
{
    assert_contains(hints_of_body("#define EACH for (j = 0; j < m; j++) for (i = 0; i < n; i++)\n"
                                  "EACH { // hot\ns += z[j][i]; }",
                                  PLAIN_GCC)
                        .all,
                    "before the innermost");
}

TEST(a_component_is_not_told_to_be_allocatable)
{
    static const char head[] = "(n, g, p)\ntype grid\nreal(8), pointer :: u(:)\nend type\n"
                               "type(grid) g\nreal(8), pointer :: p(:)";
    assert_contains(hints_of_subroutine(head, "p(i) = 2 * p(i)", GFORTRAN).all, "allocatable");
    const char *said = hints_of_subroutine(head, "g%u(i) = 2 * g%u(i)", GFORTRAN).all;
    assert_contains(said, "takes plain arrays");
    assert_lacks(said, "allocatable");
}

static const char *said_of_two_passes(const char *attribute)
{
    write_file("k.f90", arena_printf(arena,
                                     "subroutine kernel(n, a, b)\nreal(8), %s :: a(:), b(:)\n"
                                     "do i = 1, n\na(i) = 2 * a(i)\nend do\n"
                                     "do i = 1, n\nb(i) = b(i) + a(i)\nend do\nend\n",
                                     attribute));
    write_file("report.txt", "Name;Coverage (%);Nb Threads\n►kernel;100;1\n"
                             "○Loop 1 - k.f90:3-4 - exec;50;1\n○Loop 2 - k.f90:6-7 - exec;50;1\n");
    return HINTS("--src", ".").all;
}

TEST(loops_over_pointer_arrays_are_not_fused)
{
    assert_contains(said_of_two_passes("allocatable"), "fuse the two loops");
    assert_lacks(said_of_two_passes("pointer"), "fuse the two loops");
}

TEST(of_two_copies_of_a_module_the_one_that_is_built_counts)
{
    write_file("real.f90", "module data\nreal(8) u(9999), s\nend\n");
    write_file("dummy.f90", "module data\ninteger u(1), s\nend\n");
    assert_contains(hints_of_subroutine("(n)\nuse data", "s = s + u(i)", GFORTRAN).err,
                    "has twice");
    write_file("compile_commands.json", "[{\"directory\": \".\", \"file\": \"real.f90\", "
                                        "\"command\": \"gfortran -c real.f90\"}]");
    assert_contains(HINTS("--src", ".", "-p", ".").all, "vector-reduction");
}

RUN_TESTS(CASE(edges_are_not_split_off_where_another_condition_remains),
          CASE(many_loads_of_single_fields_are_not_blamed_on_memory),
          CASE(a_warning_does_not_hide_a_walk_down_rows_behind_pointers),
          CASE(inlining_is_not_advised_where_other_calls_remain),
          CASE(a_component_is_not_told_to_be_allocatable),
          CASE(loops_over_pointer_arrays_are_not_fused),
          CASE(of_two_copies_of_a_module_the_one_that_is_built_counts),
          CASE(a_call_in_a_fortran_bound_is_made_once),
          CASE(a_binding_is_not_taken_for_a_procedure_of_its_name),
          CASE(an_unrolled_loop_over_planes_leaves_them_streams),
          CASE(a_directive_goes_inside_a_macro_for_a_nest),
          CASE(rounding_to_the_nearest_integer_is_a_call), CASE(spacing_is_a_call),
          CASE(no_flag_is_advised_beside_an_intrinsic_without_a_vector_form),
          CASE(a_sine_and_its_cosine_get_a_loop_each),
          CASE(calls_leave_a_loop_that_something_else_keeps_scalar),
          CASE(a_standard_unit_is_a_number), CASE(an_own_routine_for_errors_is_a_warning_too),
          CASE(a_modulus_is_a_call),
          CASE(a_subscript_with_an_offset_under_a_condition_needs_a_wide_counter),
          CASE(a_pointer_under_a_condition_needs_more_than_the_flag),
          CASE(fast_math_is_kept_from_a_file_that_tests_for_nan),
          CASE(a_callee_in_the_tree_is_judged_by_its_length),
          CASE(an_exit_is_not_blamed_for_a_recurrence),
          CASE(many_stores_under_a_condition_may_make_the_flag_slower),
          CASE(a_list_of_points_becomes_runs),
          CASE(a_buffer_is_advised_only_if_it_removes_every_scatter),
          CASE(many_pointers_get_one_hint),
          CASE(a_counter_that_is_an_argument_is_not_read_before_the_loop),
          CASE(a_pointer_to_one_function_is_not_chosen_at_run_time),
          CASE(a_mask_is_not_blamed_for_rows_behind_pointers),
          CASE(code_under_a_false_parameter_costs_nothing),
          CASE(array_statements_that_hand_values_on_become_one_nest),
          CASE(a_recurrence_under_a_condition_runs_for_several_columns),
          CASE(a_loop_over_the_values_of_one_point_does_not_excuse_their_layout),
          CASE(pointers_that_may_overlap_are_still_pointers))
