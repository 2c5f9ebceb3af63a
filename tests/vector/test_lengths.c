// Loops whose length only the run knows, but which are likely too short for vectors or a layout.
#include "fixture.h"

#define GFORTRAN "GNU Fortran2008 12.2.0 -march=skylake -g -O3 -fopenmp"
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
    write_case("kernel.f90",
               arena_printf(arena,
                            "subroutine kernel(n, ndim, m, a, c, s)\n"
                            "real(8) :: a(n), c(n, n), s\ninteger m(n), next(n, n)\n%s\nend\n",
                            body),
               GFORTRAN);
    return HINTS("--src", ".").all;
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

RUN_TESTS(CASE(a_name_can_show_that_a_loop_is_short),
          CASE(a_comparison_with_a_small_number_shows_it),
          CASE(what_the_file_sets_or_passes_shows_it),
          CASE(a_footprint_is_short_but_a_range_may_be_long),
          CASE(a_short_window_is_still_swapped_outwards),
          CASE(a_sum_that_nothing_reads_gets_no_hint))
