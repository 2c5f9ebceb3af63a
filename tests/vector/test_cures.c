// A cure is advised only where it is enough and pays, or together with the steps that it needs.
#include "fixture.h"

#define AVX2_GCC "GNU C17 12.2.0 -march=x86-64-v3 -O3 -fopenmp"
#define OVER_J "for (j = 0; j < n; j++)"
#define HOT_OVER_I "\nfor (i = 0; i < n; i++) // hot\n"
#define CUBIC "(((b[i] * s + 1) * s + 2) * s + 3) * s + 4"

static const char *said_of(const char *body)
{
    return hints_of_body(body, AVX2_GCC).all;
}

TEST(no_flag_is_advised_that_leaves_the_loop_scalar)
{
    CHECK_EXAMPLES(AVX2_GCC, {"a[i] = sqrt(b[i]);", "call"}, {"a[i] = sin(b[i]);", "call"},
                   {"a[i] = sqrt(b[i]) + pow(b[i], 2);", "call"},
                   {"a[i] = sqrt(b[i]) + pow(b[i], 1.4);", ""}, {"s += sin(b[i]) * cos(b[i]);", ""},
                   {"a[i] = expl(b[i]);", ""}, {"((_Complex double *)a)[i] *= sqrt(b[i]);", ""},
                   {"for (long l = 0; l < n; l++) // hot\na[l] = sqrt(b[l] * l);", ""},
                   {"for (unsigned u = 0; u < n; u++) // hot\na[u + m] = sqrt(b[u]);", ""},
                   {"a[i] = sqrt(bodies[i].x + bodies[i].y + bodies[i].z);", ""},
                   {"if (a[i] > 0) a[i] = sqrt(b[2 * i]);", ""},
                   {"double x = b[i];\na[i] = x < 0 ? -x : x < 1 ? x * x : x < 2 ? x + 1 : x < 3 ? "
                    "x * 3 : x * 4;",
                    ""});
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
    assert_contains(said, "or, for a window of 32 or more, put #pragma omp simd");
    assert_lacks(said_of(arena_printf(arena, filter, "20")), "omp simd");
    assert_lacks(said_of(arena_printf(arena, filter, "200")), "slides");
}

TEST(a_collapsed_nest_needs_simd)
{
    static const char nest[] =
        "#pragma omp parallel for %s\n" OVER_J HOT_OVER_I "z[j][i] = " CUBIC ";";
    assert_contains(said_of(arena_printf(arena, nest, "collapse(2)")), "add simd to its directive");
    assert_lacks(said_of(arena_printf(arena, nest, "simd collapse(2)")), "vector-nest");
    assert_lacks(said_of(arena_printf(arena, nest, "")), "vector-nest");
}

TEST(only_data_that_may_lie_far_apart_is_renumbered)
{
    CHECK_EXAMPLES(AVX2_GCC, {OVER_J HOT_OVER_I "a[j * n + i] = 2 * z[j][p[i]];", ""},
                   {"const unsigned char *bytes = (void *)p;" HOT_OVER_I "a[bytes[i]] += 1;", ""},
                   {"a[i] = rows[i][0] + rows[i][1] + rows[i][2];", ""});
    assert_contains(said_of(HOT_OVER_I "a[i] = 2 * b[p[i]];"), "if they are close already");
}

TEST(red_black_order_is_advised_for_a_grid_only)
{
    assert_contains(said_of(OVER_J HOT_OVER_I "z[j][i] = z[j][i - 1] + z[j - 1][i];"), "red-black");
    assert_lacks(said_of(HOT_OVER_I "a[i] -= b[i] * a[i - 1];"), "red-black");
}

RUN_TESTS(CASE(no_flag_is_advised_that_leaves_the_loop_scalar),
          CASE(an_unchanging_load_under_a_condition_is_named_with_the_flag),
          CASE(a_sum_is_declared_only_where_that_pays),
          CASE(a_short_window_is_vectorized_across_the_loop_that_slides_it),
          CASE(a_collapsed_nest_needs_simd), CASE(only_data_that_may_lie_far_apart_is_renumbered),
          CASE(red_black_order_is_advised_for_a_grid_only))
