// Which loops are said to wait for memory or for a gather, and with which figures.
#include "fixture.h"

static const char *said_of_nest(const char *before, const char *body)
{
    return hints_of_body(arena_printf(arena,
                                      "%s\nfor (j = 1; j < m; j++) // outer\n"
                                      "for (i = 0; i < n; i++) { // hot\n%s\n}",
                                      before, body),
                         PLAIN_GCC)
        .all;
}

static const char *said_of_fortran(const char *nest)
{
    return hints_of_subroutine("(n, u, w, x, place, number, length)\n"
                               "real(8) :: u(n, n, n), w(n, n), x(n), s\n"
                               "integer place(3, n, n), number(n, n, n), length(n)",
                               nest, GFORTRAN)
        .all;
}

TEST(rows_that_an_index_picks_are_no_stream)
{
    assert_contains(said_of_nest("", "rows[j][i] += z[j][i];"), "memory-bound");
    assert_lacks(said_of_nest("", "rows[p[j]][i] += z[j][i];"), "memory-bound");
    assert_contains(said_of_nest("", "rows[j][i] += z[p[j]][i];"), "memory-bound");
}

TEST(a_matrix_times_a_vector_may_be_a_small_block)
{
    assert_lacks(said_of_nest("", "a[i] += s * z[j][i];"), "memory-bound");
    assert_contains(said_of_nest("", "z[j][i] *= a[i];"), "not counting a");
}

TEST(what_is_worked_out_before_the_loop_is_not_counted)
{
    assert_contains(said_of_nest("", "z[j][i] += s * a[j] / (s + 1) * rows[j][i];"),
                    "only 2 floating-point operations");
    assert_contains(
        said_of_fortran(
            "real(8) d(2)\n!$omp simd private(d)\ndo i = 1, n ! hot\nd(1) = w(i, 1)\nd(2) = w(i, "
            "2)\n"
            "x(i) = (d(1) / d(2) + d(2)) / d(1) / (d(1) + d(2)) / (d(1) - d(2))\nend do"),
        "4 divisions among about 7 operations");
    assert_contains(said_of_nest("", "z[j][i] += rows[j][i] * s * s;"),
                    "only 3 floating-point operations");
    assert_contains(said_of_nest("", "z[j][i] += rows[j][i]; if (0) z[j][i] *= s;"),
                    "only 1 floating-point operation ");
}

// An old libclang cannot tell the operator between two parameters of a macro.
TEST(an_element_that_a_macro_indexes_twice_never_counts_twice)
{
    assert_lacks(said_of_nest("#define AT(x, y, m) (y*m+(x))",
                              "a[j * n + i] = b[AT(i, j, n)] * b[AT(i, j, n)];"),
                 "24 bytes");
}

TEST(a_macro_may_continue_its_line_after_an_operator)
{
    static const char *const endings[] = {"\n", "\r\n"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        assert_contains(
            said_of_nest(
                arena_printf(arena, "#define AT(x, y, m) ((y) * m + \\%s  (x))", endings[i]),
                "a[AT(i, j, n)] = s * b[AT(i, j, n)];"),
            "for 16 bytes");
}

TEST(a_list_that_each_pass_takes_again_is_not_renumbered)
{
    assert_lacks(said_of_nest("", "z[j][i] = s * a[p[i]];"), "vector-gather");
    assert_contains(said_of_nest("", "z[j][i] = s * a[p[j * n + i]];"), "vector-gather");
    assert_contains(said_of_nest("", "b[i] += s * a[p[i]];"), "vector-gather");
}

TEST(a_grid_that_numbers_its_points_is_in_order)
{
    assert_lacks(said_of_fortran("do k = 1, n\ndo j = 1, n ! outer\ndo i = 1, n ! hot\n"
                                 "u(i, j, k) = 2 * x(number(i, j, k))\nend do\nend do\nend do"),
                 "vector-gather");
}

TEST(three_subscripts_from_one_table_are_one_index)
{
    assert_contains(said_of_fortran("do j = 1, n ! outer\ndo i = 1, length(j) ! hot\n"
                                    "x(j) = x(j) + w(i, j) * &\n"
                                    "u(place(1, i, j), place(2, i, j), place(3, i, j))\n"
                                    "end do\nend do"),
                    "vector-gather");
}

TEST(a_routine_with_automatic_planes_works_on_one_level)
{
    static const char nest[] = "%s\nflux(1, 1) = 0\ndo j = 1, n ! outer\ndo i = 1, n ! hot\n"
                               "w(i, j) = w(i, j) + u(i, j, 1)\nend do\nend do";
    assert_lacks(said_of_fortran(arena_printf(arena, nest, "real(8) flux(n, n)")), "memory-bound");
    assert_contains(
        said_of_fortran(arena_printf(arena, nest, "real(8), allocatable :: flux(:, :)")),
        "memory-bound");
}

TEST(a_permutation_is_no_copy)
{
    static const char nest[] =
        "for (k = 0; k < m; k++)\nfor (j = 0; j < m; j++) // outer\n"
        "for (i = 0; i < n; i++) // hot\na[k * m * n + j * n + i] = b[%s * m * n + %s * n + i];";
    assert_contains(hints_of_body(arena_printf(arena, nest, "k", "j"), PLAIN_GCC).all, "copy: ");
    assert_string_equal(hints_of_body(arena_printf(arena, nest, "j", "k"), PLAIN_GCC).all, "");
}

TEST(the_same_field_of_a_neighbour_is_no_more_bytes)
{
    assert_contains(
        hints_of_body("for (i = 1; i < n; i++) // hot\na[i] = bodies[i].x * bodies[i - 1].x;",
                      PLAIN_GCC)
            .all,
        "by 40 bytes in each iteration, of which the loop uses 8;");
}

TEST(a_recurrence_does_not_wait_for_its_table)
{
    assert_lacks(
        said_of_fortran("do i = 2, n ! hot\nx(i) = x(i) * w(2, i) - x(i - 1) * w(3, i)\nend do"),
        "transposed");
}

TEST(a_test_of_the_counter_that_picks_an_index_is_split_off)
{
    const char *said =
        said_of_nest("", "if (b[i] > 0) { k = i == 0 ? 0 : 1; z[j][i] = a[i - k]; }");
    assert_contains(said, "split the loop where that test changes");
}

TEST(an_array_whose_rows_are_handed_out_keeps_its_layout)
{
    static const char sum[] = "s += a[i * m + j] * b[i]; p[0] = s;";
    assert_contains(said_of_nest("", sum), "transposed");
    assert_lacks(said_of_nest("void use(double *); use(a + k * m);", sum), "transposed");
}

TEST(an_array_that_is_walked_both_ways_gets_no_other_layout)
{
    assert_contains(said_of_nest("", "s += a[i] * z[i][j]; if (s < 0) break;"), "transposed");
    assert_lacks(said_of_nest("", "s += z[m][i] * z[i][j]; if (s < 0) break;"), "transposed");
}

RUN_TESTS(CASE(rows_that_an_index_picks_are_no_stream),
          CASE(a_matrix_times_a_vector_may_be_a_small_block),
          CASE(what_is_worked_out_before_the_loop_is_not_counted),
          CASE(an_element_that_a_macro_indexes_twice_never_counts_twice),
          CASE(a_macro_may_continue_its_line_after_an_operator),
          CASE(a_list_that_each_pass_takes_again_is_not_renumbered),
          CASE(a_grid_that_numbers_its_points_is_in_order),
          CASE(three_subscripts_from_one_table_are_one_index),
          CASE(a_routine_with_automatic_planes_works_on_one_level), CASE(a_permutation_is_no_copy),
          CASE(the_same_field_of_a_neighbour_is_no_more_bytes),
          CASE(a_recurrence_does_not_wait_for_its_table),
          CASE(a_test_of_the_counter_that_picks_an_index_is_split_off),
          CASE(an_array_whose_rows_are_handed_out_keeps_its_layout),
          CASE(an_array_that_is_walked_both_ways_gets_no_other_layout))
