// C loops whose macros, guards or indices make the usual words false.
#include "fixture.h"

#define HOT "\nfor (i = 0; i < n; i++) // hot\n"

static const char *said_of(const char *body)
{
    return hints_of_body(body, PLAIN_GCC).all;
}

TEST(a_part_of_a_macro_is_not_quoted_as_the_whole)
{
    assert_contains(said_of("#define NORM(x) ((x) / s + 1)" HOT "a[i] = NORM(a[i]) + NORM(b[i]);"),
                    "divides by s,");
    assert_contains(said_of("#define LEFT (i > 0 ? i - 1 : n - 1)" HOT "a[i] = b[LEFT] * b[LEFT];"),
                    "with a test in LEFT;");
}

TEST(arithmetic_in_a_macro_is_no_condition)
{
    const char *said =
        said_of("#define D(u, j, i) (u[j + 1][i] - u[j - 1][i] + u[j + 2][i] - u[j - 2][i])" HOT
                "{ a[i] = s * D(rows, k, i); b[i] = D(rows, m, i); }");
    assert_contains(said, "may overlap");
    assert_lacks(said, "also read");
}

TEST(an_update_through_an_index_is_a_scatter)
{
    assert_contains(said_of(HOT "a[p[i]] -= s * b[i];"), "a[p[i]] is a scatter");
}

TEST(lists_that_cannot_gain_from_renumbering_get_no_advice)
{
    assert_lacks(said_of("void trace(int, int *); for (j = 0; j < m; j++) { trace(j, p);" HOT
                         "a[p[i]] += s * b[i]; }"),
                 "vector-gather");
    assert_lacks(said_of("for (k = 0; k < n; k++) for (j = p[k]; j < p[k + 1]; j++)\n"
                         "for (i = p[j]; i < p[j + 1]; i++) // hot\ns += 2 * b[p[i]];"),
                 "vector-gather");
}

TEST(no_errno_flag_is_advised_beside_a_call_that_stays)
{
    assert_lacks(said_of(HOT "a[i] = sqrt(b[i]) * sin(b[k]);"), "-fno-math-errno");
}

TEST(a_double_function_of_floats_is_part_of_the_cure)
{
    assert_contains(said_of("float *x = (float *)a;" HOT "x[i] = exp(x[i]);"),
                    "write expf for exp");
    assert_lacks(said_of("float *x = (float *)a;" HOT "x[i] = expf(x[i]);"), "also write");
}

TEST(a_load_stays_under_the_test_that_protects_it)
{
    assert_lacks(said_of(HOT "if (b[i] > 0 && k > 0) a[i] = b[i] * rows[k - 1][i];"),
                 "before the loop");
    assert_lacks(said_of(HOT "if (bodies && b[i] > 0) a[i] = b[i] * bodies->mass;"),
                 "before the loop");
    assert_lacks(said_of(HOT "if (k < m) a[i] -= a[k] * b[i];"), "before the loop");
    assert_contains(said_of(HOT "if (b[i] > 0) a[i] = b[i] * bodies->mass;"),
                    "also read bodies->mass,");
}

TEST(a_guarded_load_is_not_named_by_the_macro_or_call_around_it)
{
    assert_contains(said_of("#define AREA(i, k) (b[i] * rows[0][k])" HOT
                            "if (b[i] > 0) a[i] = AREA(i, k) * s;"),
                    "also read rows[");
    assert_contains(
        hints_of_file("kernel.c",
                      "static double scaled(double *by, double x) { return x * *by; }\n"
                      "void kernel(int n, double *a, double *b, double *by) { int i;" HOT
                      "if (b[i] > 0) a[i] = scaled(by, b[i]); }\n")
            .all,
        "values that scaled loads");
}

TEST(no_cure_is_advised_that_leaves_the_loop_scalar)
{
    CHECK_EXAMPLES(PLAIN_GCC, {HOT "a[i] = sqrt(b[(i + 1) & m]);", ""},
                   {HOT "s += a[i] * b[(i + k) & m];", ""},
                   {"#pragma omp simd" HOT "s += sqrt(b[i]);", ""});
    const char *beside_rounding = said_of(HOT "a[i] = round(a[i]) * sqrt(b[i]);");
    assert_contains(beside_rounding, "round(a[i]) is a call of the library");
    assert_lacks(beside_rounding, "-fno-math-errno");
}

TEST(a_divisor_that_the_loop_may_store_is_not_called_fixed)
{
    assert_lacks(said_of(HOT "a[i] = a[i] / a[k];"), "vector-divide");
}

TEST(a_histogram_is_not_told_to_buffer_its_values)
{
    assert_lacks(said_of("unsigned char *bin = (unsigned char *)p;" HOT
                         "a[bin[i]] += (((b[i] * s + 1) * b[i] + 2) * b[i] + 3) * b[i] + 4;"),
                 "vector-dependence");
}

TEST(a_sum_over_gaps_is_not_declared)
{
    assert_lacks(said_of("double t = 0;\nfor (i = 0; i < n; i += 2) // hot\n{ s += a[i] * b[i]; t "
                         "+= a[i + 1] * b[i + 1]; } s += t;"),
                 "vector-reduction");
    assert_lacks(said_of(HOT "s += bodies[i].mass * bodies[i].x;"), "vector-reduction");
    assert_contains(said_of(HOT "s += a[i] * b[n - 1 - i];"), "vector-reduction");
}

TEST(a_row_that_the_data_picks_is_no_column)
{
    assert_lacks(said_of("double ***bins = (double ***)rows; for (j = 0; j < m; j++)" HOT
                         "{ k = (int)(z[j][i] * s); bins[k][j][i] += z[j][i]; }"),
                 "vector-stride");
    assert_lacks(said_of("for (j = 0; j < m; j++)" HOT "a[j] += rows[p[i]][j];"), "transposed");
}

TEST(a_transposition_is_not_told_to_transpose)
{
    assert_contains(
        said_of("for (j = 0; j < m; j++) { n = *p;" HOT "a[j + i * k] = b[i + j * m]; }"),
        "by four");
}

TEST(a_guarded_element_is_not_read_early)
{
    assert_lacks(said_of(HOT "{ a[i] = s; if (i < n - 1) b[i] = a[i + 1] * s; }"), "at the top");
    assert_lacks(said_of(HOT "if (a[i] > 0 && k > 0) a[i] = a[i] / b[k - 1];"), "reciprocal");
}

TEST(a_root_of_wide_integers_has_no_vector_form)
{
    assert_lacks(said_of("long *counts = (long *)p;" HOT "a[i] = sqrt(counts[i]);"), "vector-call");
}

RUN_TESTS(CASE(a_part_of_a_macro_is_not_quoted_as_the_whole),
          CASE(arithmetic_in_a_macro_is_no_condition),
          CASE(an_update_through_an_index_is_a_scatter),
          CASE(lists_that_cannot_gain_from_renumbering_get_no_advice),
          CASE(no_errno_flag_is_advised_beside_a_call_that_stays),
          CASE(a_double_function_of_floats_is_part_of_the_cure),
          CASE(a_load_stays_under_the_test_that_protects_it),
          CASE(a_guarded_load_is_not_named_by_the_macro_or_call_around_it),
          CASE(no_cure_is_advised_that_leaves_the_loop_scalar),
          CASE(a_divisor_that_the_loop_may_store_is_not_called_fixed),
          CASE(a_histogram_is_not_told_to_buffer_its_values), CASE(a_sum_over_gaps_is_not_declared),
          CASE(a_row_that_the_data_picks_is_no_column),
          CASE(a_transposition_is_not_told_to_transpose), CASE(a_guarded_element_is_not_read_early),
          CASE(a_root_of_wide_integers_has_no_vector_form))
