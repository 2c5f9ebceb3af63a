// A cure is advised only where it is enough and pays, or together with the steps that it needs.
#include "fixture.h"

#define OVER_J "for (j = 0; j < n; j++)"
#define HOT_OVER_I "\nfor (i = 0; i < n; i++) // hot\n"
#define CUBIC "(((b[i] * s + 1) * s + 2) * s + 3) * s + 4"

static const char *said_of(const char *body)
{
    return hints_of_body(body, AVX2_GCC).all;
}

TEST(no_flag_is_advised_that_leaves_the_loop_scalar)
{
    // With one angle the flag alone would do nothing, so it comes only with the rewrite.
    assert_contains(
        hints_of_body("for (i = 0; i < n; i++) // hot\ns += sin(b[i]) * cos(b[i]);", AVX2_GCC).all,
        "the sines in one loop and the cosines in another");
    CHECK_EXAMPLES(AVX2_GCC, {"a[i] = sqrt(b[i]);", "call"}, {"a[i] = sin(b[i]);", "call"},
                   {"a[i] = sqrt(b[i]) + pow(b[i], 2);", "call"},
                   {"s += sin(b[i]) * cos(a[i]);", ""}, {"a[i] = expl(b[i]);", ""},
                   {"((_Complex double *)a)[i] *= sqrt(b[i]);", ""},
                   {"for (long l = 0; l < n; l++) // hot\na[l] = sqrt(b[l] * l);", ""},
                   {"for (unsigned u = 0; u < n; u++) // hot\na[u + m] = sqrt(b[u]);", ""},
                   {"a[i] = sqrt(bodies[i].x + bodies[i].y + bodies[i].z);", ""},
                   {"if (a[i] > 0) a[i] = sqrt(b[2 * i]);", ""},
                   {"double x = b[i];\na[i] = x < 0 ? -x : x < 1 ? x * x : x < 2 ? x + 1 : x < 3 ? "
                    "x * 3 : x * 4;",
                    ""});
}

TEST(a_power_that_stays_a_call_needs_the_vector_library)
{
    const char *said = said_of(HOT_OVER_I "a[i] = sqrt(b[i]) + pow(b[i], 1.4);");
    assert_contains(said, "calls pow, for which these flags bring no vector version");
    assert_lacks(said, "-fno-math-errno");
    // Under a condition, the flag alone would leave it scalar.
    assert_contains(said_of(HOT_OVER_I "if (b[i] > 0) a[i] = sqrt(b[i]) + pow(b[i], 1.4);"),
                    "make the calls in a loop over that");
}

TEST(an_unchanging_load_under_a_condition_is_named_with_the_flag)
{
    assert_contains(said_of(OVER_J HOT_OVER_I "if (a[i] > 0) a[i] = 2 * rows[j][i];"),
                    "; also read rows[j], and any other");
    const char *said = said_of(OVER_J HOT_OVER_I "if (rows[j][i] > 0) a[i] = 2 * rows[j][i];");
    assert_contains(said, "-fno-trapping-math");
    assert_lacks(said, "also read");
}

TEST(a_sum_is_declared_only_where_that_pays)
{
    CHECK_EXAMPLES(AVX2_GCC, {"s += a[i * m];", ""}, {"if (a[i] > 0) s += log(a[i]);", ""},
                   {"for (i = 0; i < 12; i++) // hot\ns += a[i];", ""});
}

TEST(a_short_window_is_vectorized_across_the_loop_that_slides_it)
{
    static const char filter[] = OVER_J "{ double t = 0;\nfor (i = 0; i < %s; i++) // hot\n"
                                        "t += b[i] * z[0][j + i];\na[j] = t; }";
    const char *said = said_of(arena_printf(arena, filter, "m"));
    assert_contains(said, "slides with j, so make the loop over j the innermost");
    assert_contains(said, "or, from 32 iterations on, put #pragma omp simd");
    assert_lacks(said_of(arena_printf(arena, filter, "20")), "omp simd");
    assert_lacks(said_of(arena_printf(arena, filter, "200")), "slides");
}

TEST(a_collapsed_nest_needs_simd)
{
    static const char nest[] =
        "#pragma omp parallel for %s\n" OVER_J HOT_OVER_I "z[j][i] = " CUBIC ";";
    assert_contains(said_of(arena_printf(arena, nest, "collapse(2)")),
                    "out of the collapse clause");
    assert_lacks(said_of(arena_printf(arena, nest, "simd collapse(2)")), "vector-nest");
    assert_lacks(said_of(arena_printf(arena, nest, "")), "vector-nest");
    assert_contains(hints_of_file("k.cpp",
                                  "#include <math.h>\nvoid kernel(int n, double *a) {\nint i, "
                                  "j;\n#pragma omp parallel for collapse(2)\n" OVER_J HOT_OVER_I
                                  "a[j * n + i] = sqrt(a[j * n + i]);\n}\n")
                        .all,
                    "; also take this loop out of the collapse clause, and put");
}

TEST(only_data_that_may_lie_far_apart_is_renumbered)
{
    CHECK_EXAMPLES(AVX2_GCC, {OVER_J HOT_OVER_I "a[j * n + i] = 2 * z[j][p[i]];", ""},
                   {"const unsigned char *bytes = (void *)p;" HOT_OVER_I "a[bytes[i]] += 1;", ""},
                   {"a[i] = rows[i][0] + rows[i][1] + rows[i][2];", ""});
    assert_contains(said_of(HOT_OVER_I "a[i] = 2 * b[p[i]];"), "otherwise move fewer bytes");
}

TEST(red_black_order_is_advised_for_a_grid_only)
{
    assert_contains(said_of(OVER_J HOT_OVER_I "z[j][i] = z[j][i - 1] + z[j - 1][i];"), "red-black");
    assert_lacks(said_of(HOT_OVER_I "a[i] -= b[i] * a[i - 1];"), "red-black");
}

TEST(no_flag_is_advised_for_what_avx2_cannot_mask)
{
    CHECK_EXAMPLES(AVX2_GCC, {"for (i = n; i > 0; i--) // hot\nif (a[i] > 0) b[i] = 2 * a[i];", ""},
                   {"for (i = 0; i < 14; i++) // hot\nif (a[i] > 0) a[i] *= 3;", ""},
                   {"short *c = (void *)p;" HOT_OVER_I "if (a[i] > 0) c[i] = 3 * a[i];", ""},
                   {"a[i] = sqrt(b[i]); if (a[i] > 1) k = 1;", ""},
                   {"a[i] = b[2 * i] > 0 ? sqrt(b[2 * i]) : 0;", "call"});
    assert_contains(said_of(HOT_OVER_I "{ a[i] = sqrt(b[i]); if (m) a[i] *= 3; }"),
                    "-fno-trapping-math");
}

TEST(a_directive_for_a_sum_keeps_the_threads_right)
{
    CHECK_EXAMPLES(AVX2_GCC, {"#pragma omp parallel for" HOT_OVER_I
                              "{\n#pragma omp critical\nif (a[i] > s) s = a[i]; }",
                              ""});
    assert_contains(said_of("#pragma omp parallel\n{ double t = 0;\n#pragma omp for" HOT_OVER_I
                            "t += a[i];\nb[0] = t; }"),
                    "add simd reduction(+ : t) to its directive, with that declared outside");
}

TEST(the_components_of_a_point_are_too_few_for_a_directive)
{
    static const char nest[] =
        "for (k = 0; k < n; k++) " OVER_J "{ double t = 0;\nfor (i = 0; i < m; i++) // hot\n"
        "t += bodies[0].x * rows[k * n + j][i];\nz[k][j] = t%s; }";
    assert_contains(said_of(arena_printf(arena, nest, "")), "vector-reduction");
    assert_lacks(said_of(arena_printf(arena, nest, " * a[j] + b[j] * rows[0][j]")),
                 "vector-reduction");
}

TEST(conditions_that_need_no_data_are_taken_out_of_the_loop)
{
    const char *said =
        said_of(OVER_J HOT_OVER_I "if ((i + j) % 2 == k) z[j][i] = z[j][i - 1] + z[j][i + 1];");
    assert_contains(said, "step by two");
    assert_lacks(said, "vector-dependence");
    assert_contains(
        said_of(HOT_OVER_I "{ a[i] = 2 * b[i]; if (i < m) a[i] *= s; if (i > n - m) a[i] += s; }"),
        "with i < m and i > n - m; split the loop");
    assert_lacks(said_of(HOT_OVER_I "if (i < p[i] && i > p[i + 1]) a[i] *= s;"), "split the loop");
    static const char kernel[] =
        "static double apply(double x, int how) {\nswitch (how) { case 0: return x > 0 ? x * 2 : "
        "x; case 1: return x * x; }\n"
        "return x; }\nvoid kernel(int n, int way, double *a) {\nint i;" HOT_OVER_I
        "a[i] = apply(a[i], %s);\n}\n";
    assert_contains(hints_of_file("k.c", arena_printf(arena, kernel, "way")).all,
                    "a switch on way");
    assert_lacks(hints_of_file("k.c", arena_printf(arena, kernel, "1")).all, "a switch on");
}

TEST(overlap_is_counted_as_gcc_counts_it)
{
    static const char stencil[] =
        OVER_J "\n%s" HOT_OVER_I "a[i] = b[i] = rows[j][i] + rows[j + 1][i] + rows[j + 2][i] + "
               "rows[j + 3][i] + rows[j + 4][i];";
    assert_contains(said_of(arena_printf(arena, stencil, "")), "11 pairs");
    assert_contains(said_of(arena_printf(arena, stencil, "#pragma ivdep")),
                    "gcc ignores the pragma");
    assert_lacks(said_of(arena_printf(arena, stencil, "#pragma GCC ivdep")), "pairs");
    assert_lacks(
        said_of(arena_printf(arena, "a = malloc(8 * n);\n%s", arena_printf(arena, stencil, ""))),
        "pairs");
    static const char members[] =
        "struct set { double *%s a, *%s b, *%s c; };\nvoid kernel(int n, struct set x, struct set "
        "y) {\nint i;" HOT_OVER_I "x.a[i] = x.b[i] = x.c[i] = y.a[i] * y.b[i] + y.c[i];\n}\n";
    assert_contains(hints_of_file("k.c", arena_printf(arena, members, "", "", "")).all, "pairs");
    assert_lacks(
        hints_of_file("k.c", arena_printf(arena, members, "restrict", "restrict", "restrict")).all,
        "pairs");
}

TEST(a_swap_leaves_no_stride_where_it_can)
{
    assert_contains(said_of(OVER_J " for (k = 0; k < n; k++)\nfor (i = k + 1; i < n; i++) // "
                                   "hot\nz[i][j] -= a[i * n + k] * z[k][j];"),
                    "so that the one over j is innermost");
    assert_contains(
        said_of("struct body c;" OVER_J HOT_OVER_I "{ c.x = 2 * z[i][j]; z[i][j] = c.x * c.x; }"),
        "innermost, if each iteration sets c.x");
    assert_contains(said_of(OVER_J "{" HOT_OVER_I "b[i] = z[i][j];\nf(0); }"),
                    "eight neighbouring j");
}

TEST(no_other_layout_is_advised_where_it_changes_nothing)
{
    assert_string_equal(
        hints_of_file("k.c",
                      "void kernel(int n, int *p, double x[400], double *y) {\nint i;" HOT_OVER_I
                      "y[i] = 2 * x[p[i]];\n}\n")
            .rules,
        "");
    CHECK_EXAMPLES(AVX2_GCC, {"a[p[p[i]]++] = b[i];", ""}, {"while (k > 0) // hot\nk = p[k];", ""},
                   {"s = s * s + bodies[i].x;", "dependence"});
}

TEST(a_loop_that_only_drives_routines_or_compares_text_gets_nothing)
{
    CHECK_EXAMPLES(
        AVX2_GCC, {"void step(double); step(2 * s); step(3 * s); step(4 * s);", ""},
        {"int strcmp(const char *, const char *); if (!strcmp((char *)rows[i], \"x\")) break;", ""},
        {"printf(\"%f\", 2 * a[p[i]]);", ""}, {"a[p[i]] += rows[i][k];", "gather"});
}

TEST(advice_says_when_it_applies)
{
    assert_contains(said_of(HOT_OVER_I "s += a[i];"), "pays from about 20 iterations");
    assert_contains(said_of(HOT_OVER_I "if (a[i] > s) break;\nk = i;"), "sorted, bisect");
    assert_lacks(said_of(HOT_OVER_I "if (a[i] == s) break;\nk = i;"), "bisect");
    assert_lacks(said_of(OVER_J HOT_OVER_I "a[(j + p[i]) % n] = 2 * b[i];"), "vector-gather");
    assert_contains(hints_of_file("k.cpp",
                                  "struct Law { virtual double at(double); };\nvoid kernel(int n, "
                                  "Law **laws, double *a) {\nint i;" HOT_OVER_I
                                  "a[i] = laws[i]->at(a[i]);\n}\n")
                        .all,
                    "group the objects by their class");
}

static const char *said_of_fields(const char *body, const char *compiler_options)
{
    write_case("k.c",
               arena_printf(arena,
                            "void kernel(int n, int m, double *a, double *b, double *c, double *u, "
                            "double *v, double *w, int *near, int *cell_type) {\nint i;" HOT_OVER_I
                            "{ %s }\n}\n",
                            body),
               compiler_options);
    return HINTS("--all").all;
}

#define THREE_UPDATES "a[i] += d * u[i]; b[i] += d * v[i]; c[i] += d * w[i];"

TEST(a_directive_against_overlap_comes_with_what_the_conditions_need)
{
    static const char one_edge[] =
        "double d = 0; if (i != n - 1) d = u[i + 1] - u[i];" THREE_UPDATES;
    const char *said = said_of_fields("double d = u[i + 1] - u[i];" THREE_UPDATES, AVX2_GCC);
    assert_contains(said, "omp simd");
    assert_lacks(said, "-fno-trapping-math");
    assert_contains(said_of_fields(one_edge, AVX2_GCC), "overlap; also add -fno-trapping-math");
    said = said_of_fields(one_edge, AVX2_GCC " -fno-trapping-math");
    assert_contains(said, "omp simd");
    assert_lacks(said, "-fno-trapping-math");
    said = said_of_fields("double d; if (i == 0) d = u[i]; else if (i == n - 1) d = -u[i - 1]; "
                          "else d = u[i] - u[i - 1];" THREE_UPDATES,
                          AVX2_GCC);
    assert_contains(said, "split the loop at those bounds");
    assert_lacks(said, "omp simd");
}

TEST(only_a_sum_through_an_index_is_put_off_to_a_second_loop)
{
    assert_contains(said_of(HOT_OVER_I "a[p[i]] += " CUBIC ";"), "second loop");
    assert_contains(said_of(HOT_OVER_I "a[p[i]] = a[p[i]] - (" CUBIC ");"), "second loop");
    assert_lacks(said_of(HOT_OVER_I "{ double x = a[p[i]], y = a[p[i + n]];\n"
                                    "a[p[i]] = y * (" CUBIC "); a[p[i + n]] = x * s; }"),
                 "vector-dependence");
}

TEST(a_table_of_types_is_not_renumbered)
{
    assert_contains(said_of_fields("a[i] = u[cell_type[i]] * v[near[i]];", AVX2_GCC),
                    "v[near[i]] is a gather");
    assert_contains(said_of_fields("a[near[i]] += u[i];", AVX2_GCC), "vector-gather");
    assert_lacks(said_of_fields("a[cell_type[i]] += u[i];", AVX2_GCC), "vector-gather");
}

RUN_TESTS(CASE(a_directive_against_overlap_comes_with_what_the_conditions_need),
          CASE(only_a_sum_through_an_index_is_put_off_to_a_second_loop),
          CASE(a_table_of_types_is_not_renumbered), CASE(advice_says_when_it_applies),
          CASE(a_power_that_stays_a_call_needs_the_vector_library),
          CASE(a_loop_that_only_drives_routines_or_compares_text_gets_nothing),
          CASE(no_flag_is_advised_for_what_avx2_cannot_mask),
          CASE(a_directive_for_a_sum_keeps_the_threads_right),
          CASE(the_components_of_a_point_are_too_few_for_a_directive),
          CASE(conditions_that_need_no_data_are_taken_out_of_the_loop),
          CASE(overlap_is_counted_as_gcc_counts_it), CASE(a_swap_leaves_no_stride_where_it_can),
          CASE(no_other_layout_is_advised_where_it_changes_nothing),
          CASE(no_flag_is_advised_that_leaves_the_loop_scalar),
          CASE(an_unchanging_load_under_a_condition_is_named_with_the_flag),
          CASE(a_sum_is_declared_only_where_that_pays),
          CASE(a_short_window_is_vectorized_across_the_loop_that_slides_it),
          CASE(a_collapsed_nest_needs_simd), CASE(only_data_that_may_lie_far_apart_is_renumbered),
          CASE(red_black_order_is_advised_for_a_grid_only))
