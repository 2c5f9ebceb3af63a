// Loops whose length only the run knows, but which are likely too short for vectors or a layout,
// and other loops where advice on strides or gathers would be true but of no use.
#include "fixture.h"

#define SUM_TO(bound) "\nfor (i = 0; i < " bound "; i++) // hot\ns += a[i] * a[i];"

static const char *said_in_file(const char *before, const char *body, const char *after)
{
    write_case("kernel.c",
               arena_printf(arena,
                            "struct image { int width, n_channels, depth; };\n%s\n"
                            "double kernel(struct image *g, int n, int *p, int *q, double *a) {\n"
                            "int i, j, k; double s = 0;\n%s\nreturn s;\n}\n%s\n",
                            before, body, after),
               PLAIN_GCC);
    return HINTS("--src", ".").all;
}

static const char *said_of(const char *body)
{
    return said_in_file("", body, "");
}

static const char *said_in_fortran(const char *body)
{
    return hints_of_subroutine("(n, ndim, m, a, c, s)\n"
                               "real(8) :: a(n), c(n, n), s\ninteger m(n), next(n, n)",
                               body, GFORTRAN)
        .all;
}

TEST(a_name_can_show_that_a_loop_is_short)
{
    assert_contains(said_of(SUM_TO("g->width")), "vector-reduction");
    assert_lacks(said_of(SUM_TO("g->n_channels")), "vector-reduction");
    assert_lacks(said_of("k = g->n_channels;" SUM_TO("k + 1")), "vector-reduction");
    assert_contains(said_of(SUM_TO("n * g->n_channels")), "vector-reduction");
    assert_lacks(said_of("for (int axis = 0; axis < n; axis++) // hot\ns += a[axis];"),
                 "vector-reduction");
    assert_lacks(said_of("for (i = g->n_channels - 1; i >= 0; i--) // hot\ns += a[i];"),
                 "vector-reduction");
    assert_contains(said_of("#pragma omp parallel for reduction(+ : s)" SUM_TO("g->n_channels")),
                    "vector-reduction");
    assert_contains(said_in_fortran("do i = 1, n ! hot\ns = s + a(i)\nend do"), "vector-reduction");
    assert_lacks(said_in_fortran("do i = 1, NDIM ! hot\ns = s + a(i)\nend do"), "vector-reduction");
}

TEST(a_comparison_with_a_small_number_shows_it)
{
    assert_lacks(said_of("if (n == 3) s = 1;" SUM_TO("n")), "vector-reduction");
    assert_contains(said_of("if (n == 1) s = 1;" SUM_TO("n")), "vector-reduction");
    assert_contains(said_of("if (*p % n == 3) s = 1;" SUM_TO("n")), "vector-reduction");
    assert_lacks(said_in_fortran("if (N .eq. 2) s = 1\ndo i = 1, n ! hot\ns = s + a(i)\nend do"),
                 "vector-reduction");
}

#define CALL(name, count) \
    "double " name "(int *p, double *a) { return kernel(0, " count ", p, p, a); }\n"

TEST(what_the_file_sets_or_passes_shows_it)
{
    assert_lacks(said_of("k = 4; if (*p) k = 6;" SUM_TO("k")), "vector-reduction");
    assert_contains(said_of("k = 4; if (*p) k = n;" SUM_TO("k")), "vector-reduction");
    assert_lacks(said_in_file("", SUM_TO("n"), CALL("f", "2") CALL("h", "3")), "vector-reduction");
    assert_contains(said_in_file("", SUM_TO("n"), CALL("f", "2") CALL("h", "*p")),
                    "vector-reduction");
    assert_lacks(
        said_in_file("void set(struct image *g) { g->depth = 3; }", SUM_TO("g->depth"), ""),
        "vector-reduction");
    assert_contains(
        said_in_file("void set(struct image *g) { g->depth = 0; }", SUM_TO("g->depth"), ""),
        "vector-reduction");
    assert_contains(said_in_file("int size = 4; void set(int n) { size = n; }", SUM_TO("size"), ""),
                    "vector-reduction");
}

#define TWO_LOOPS "for (k = 0; k < n; k++) for (j = 0; j < n; j++)\n"

TEST(a_footprint_is_short_but_a_range_may_be_long)
{
    assert_lacks(said_of(TWO_LOOPS "for (i = p[j]; i < p[j] + q[j]; i++) // hot\ns += a[i];"),
                 "vector-reduction");
    assert_contains(said_of(TWO_LOOPS "for (i = p[j]; i < q[j]; i++) // hot\ns += a[i];"),
                    "vector-reduction");
}

TEST(a_short_window_is_still_swapped_outwards)
{
    const char *said = hints_of_body("int order = m; for (j = 0; j < n; j++) { double t = 0;\n"
                                     "for (i = 0; i < order; i++) // hot\n"
                                     "t += a[i] * a[i + j]; b[j] = t; }",
                                     PLAIN_GCC)
                           .all;
    assert_contains(said, "a window that slides");
    assert_lacks(said, "omp simd");
}

TEST(a_sum_that_nothing_reads_gets_no_hint)
{
    assert_lacks(said_of("double t; t = 0;\nfor (i = 0; i < n; i++) // hot\nt += a[i];"),
                 "vector-reduction");
    write_case("kernel.f90",
               "real(8) function kernel(n, a)\nreal(8) a(n)\nkernel = 0\n"
               "do i = 1, n ! hot\nkernel = kernel + a(i)\nend do\nend\n",
               GFORTRAN);
    assert_contains(HINTS("--src", ".").all, "vector-reduction");
}

static const char *said_of_body(const char *body)
{
    return hints_of_body(body, PLAIN_GCC).all;
}

#define DOWN_COLUMN(header) \
    "for (j = 0; j < n; j++) { elsewhere(s);\nfor (" header "; i++) // hot\nz[i][j] *= 2; }"

TEST(a_few_rows_need_no_other_layout)
{
    assert_contains(said_of_body(DOWN_COLUMN("i = 0; i < m")), "vector-stride");
    assert_lacks(said_of_body("int nspecies = m;" DOWN_COLUMN("i = 0; i < nspecies")),
                 "vector-stride");
    assert_lacks(said_of_body("for (k = 0; k < n; k++)" DOWN_COLUMN("i = -m; i <= m")),
                 "vector-stride");
    assert_lacks(said_in_fortran("do i = 1, n\ndo j = 1, m(i) ! hot\n"
                                 "s = s + c(i, j) * a(next(i, j))\nend do\nend do"),
                 "vector-stride");
}

TEST(a_few_components_are_not_made_the_inner_loop)
{
    assert_lacks(said_of_body("int ndim = m; for (j = 0; j < ndim; j++)\n"
                              "for (i = 0; i < n; i++) // hot\nz[i][j] *= 2;"),
                 "vector-stride");
}

TEST(a_block_of_an_item_is_transposed_in_the_cache)
{
    static const char nest[] = "for (k = 0; k < n; k++) for (j = 0; j < %s; j++)\n"
                               "for (i = 0; i < m; i++) // hot\na[j * m + i] = b[i * n + j];";
    assert_contains(said_of_body(arena_printf(arena, nest, "n")), "vector-stride");
    assert_lacks(said_of_body(arena_printf(arena, nest, "p[k]")), "vector-stride");
}

TEST(the_lines_of_an_elimination_are_not_called_independent)
{
    assert_lacks(said_of_body("for (j = 0; j < n; j++) { s = a[j];\n"
                              "for (i = j + 1; i < n; i++) // hot\na[p[i]] -= s * z[i][j]; }"),
                 "if the lines");
}

TEST(a_stride_beside_gathers_or_long_work_gets_no_hint)
{
#define OVER_BODIES "\nfor (i = 0; i < n; i++) // hot\n"
    assert_contains(said_of_body(OVER_BODIES "a[i] = 2 * bodies[i].x;"), "vector-stride");
    assert_lacks(said_of_body(OVER_BODIES "{ k = p[i]; a[k] += b[k] * b[k + 1] * bodies[i].x; }"),
                 "vector-stride");
    assert_lacks(said_of_body("for (j = 0; j < n; j++) { elsewhere(s);" OVER_BODIES
                              "\n#define WAVE(x) sin(cos(x) * tan(x) + exp(x))\n"
                              "a[i] = WAVE(b[i]) + WAVE(a[i]) + WAVE(s * b[i]) * z[i][j]; }"),
                 "vector-stride");
}

TEST(a_relaxation_is_not_split_at_its_edges)
{
    static const char loop[] =
        "\nfor (i = 0; i < n; i++) { // hot\ndouble t = 0;\n"
        "if (i > 0) t += a[i - 1];\nif (i < n - 1) t += a[i + 1];\n%s[i] = t / 2; }";
    assert_contains(said_of_body(arena_printf(arena, loop, "b")), "split the loop");
    assert_lacks(said_of_body(arena_printf(arena, loop, "a")), "split the loop");
    assert_contains(said_of_body(OVER_BODIES "{ if (i < m) a[i] = s * a[i] + b[i];\n"
                                             "if (i >= n - m) a[i - k] = s * a[i - k] + b[i]; }"),
                    "split the loop");
}

TEST(a_swap_supersedes_the_hint_on_its_recurrence)
{
    const char *said = said_of_body("for (j = 0; j < n; j++) if (p[j])\n"
                                    "for (i = 1; i < n; i++) // hot\nz[i][j] += z[i - 1][j];");
    assert_contains(said, "move the condition");
    assert_lacks(said, "vector-dependence");
}

TEST(indices_that_cannot_be_renumbered_get_no_hint)
{
    static const char loop[] = "%s\nfor (i = 0; i < n; i++) // hot\n%s += s * b[i];";
    assert_contains(said_of_body(arena_printf(arena, loop, "", "a[p[i]]")), "vector-gather");
    static const char *const cases[][2] = {{"int *pivots = p;", "a[pivots[i]]"},
                                           {"short *near = (short *)p;", "a[near[i]]"},
                                           {"", "rows[m][p[p[i]]]"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_lacks(said_of_body(arena_printf(arena, loop, cases[i][0], cases[i][1])),
                     "vector-gather");
}

TEST(a_block_of_at_most_eight_is_short)
{
    assert_lacks(said_in_fortran("k = min(8, n)\ndo i = 1, k ! hot\ns = s + a(i)\nend do"),
                 "vector-reduction");
    assert_contains(said_in_fortran("k = min(800, n)\ndo i = 1, k ! hot\ns = s + a(i)\nend do"),
                    "vector-reduction");
}

TEST(an_intrinsic_amid_other_work_is_not_swapped)
{
    static const char nest[] =
        "do i = 1, n ! outer\n%s\na(i) = minval(c(i, m(1):m(2))) ! hot\nend do";
    assert_contains(said_in_fortran(arena_printf(arena, nest, "")), "vector-stride");
    assert_lacks(said_in_fortran(
                     arena_printf(arena, nest, "x = a(i); y = x * x; z = y + x; next(i, 1) = z")),
                 "vector-stride");
}

#define WINDOW(store)                                                                           \
    "for (j = 0; j < n; j++) { double t = 0;\nfor (i = 0; i < m; i++) // hot\nt += a[i + j] * " \
    "b[i];" store "}"

TEST(a_window_is_swapped_outwards_unless_its_filter_is_recursive)
{
    assert_contains(said_of_body(WINDOW("rows[p[j]][k] = t;")),
                    "a sum for each j in an array, if its iterations are independent");
    assert_lacks(said_of_body(WINDOW("a[j + m] = t;")), "a sum for each j");
    assert_lacks(said_of_body(WINDOW("if (t > 1) break; z[0][j] = t;")), "a sum for each j");
}

RUN_TESTS(
    CASE(a_block_of_at_most_eight_is_short), CASE(an_intrinsic_amid_other_work_is_not_swapped),
    CASE(a_window_is_swapped_outwards_unless_its_filter_is_recursive),
    CASE(a_few_rows_need_no_other_layout), CASE(a_few_components_are_not_made_the_inner_loop),
    CASE(a_block_of_an_item_is_transposed_in_the_cache),
    CASE(the_lines_of_an_elimination_are_not_called_independent),
    CASE(a_stride_beside_gathers_or_long_work_gets_no_hint),
    CASE(a_relaxation_is_not_split_at_its_edges),
    CASE(a_swap_supersedes_the_hint_on_its_recurrence),
    CASE(indices_that_cannot_be_renumbered_get_no_hint), CASE(a_name_can_show_that_a_loop_is_short),
    CASE(a_comparison_with_a_small_number_shows_it), CASE(what_the_file_sets_or_passes_shows_it),
    CASE(a_footprint_is_short_but_a_range_may_be_long),
    CASE(a_short_window_is_still_swapped_outwards), CASE(a_sum_that_nothing_reads_gets_no_hint))
