// Small programs under data/, each with advice that it must get, or that would be false for it.
#include "fixture.h"

static const char *folder_of(const char *name)
{
    return project_path(arena_printf(arena, "tests/vector/data/%s", name));
}

static const char *advice_on(const char *name, const char *option, const char *value)
{
    const char *folder = folder_of(name);
    return all_messages(OVANNOTATE_JSON(arena_printf(arena, "%s/report.txt", folder), "--src",
                                        folder, "--all", option, value));
}

TEST(advice_that_pays_is_given_with_all_that_it_needs)
{
    static const char *const cases[][2] = {
        {"several-accumulators", "e and force[0] are floating-point reductions"},
        {"product", "swap the loops over j and k, if the arrays do not overlap; for that, give "
                    "what comes before the inner loop a loop over j of its own"},
        {"swap-makes-a-sum", "sum x[i] in a local variable under #pragma omp simd reduction"},
        {"pragma-needs-flag", "reduction(+ : s) before the loop (which needs -fopenmp-simd)"},
        {"two-counters", "compute at from i so that the loop has one counter"},
        {"invariant-load", "p[i][k] is the same element in all iterations"},
        {"bound-may-change", "change its bound g->cells"},
        {"reduction-without-simd", "add simd to its directive"},
        {"arithmetic-under-if", "add -fno-trapping-math"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(advice_on(cases[i][0], NULL, NULL), cases[i][1]);
}

TEST(advice_that_is_false_is_not)
{
    static const char *const cases[][2] = {
        {"not-a-maximum", "simd reduction"},
        {"illegal-swap", "swap"},
        {"remainder-as-value", "vector-divide"},
        {"mpi-call", "vector-call"},
        {"already-linked-whole", "-flto"},
        {"pure-search", "vector-exit"},
        {"fill-counter", "vector-dependence"},
        {"fixed-inner-length", "differs between iterations"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_lacks(advice_on(cases[i][0], NULL, NULL), cases[i][1]);
}

TEST(a_header_of_the_tree_is_the_applications_also_without_a_flag)
{
    const char *found = advice_on("own-header", NULL, NULL);
    assert_contains(found, "calls weight, whose body the compiler does not see");
    assert_string_equal(found,
                        advice_on("own-header", "--",
                                  arena_printf(arena, "-I%s/include", folder_of("own-header"))));
}

TEST(gcc_calls_a_sum_vectorized_that_it_adds_in_order)
{
    write_file("remarks.txt", "k.c:4:23: optimized: loop vectorized using 32 byte vectors\n");
    assert_contains(advice_on("sum-in-order", "--remarks", "remarks.txt"),
                    "which gcc's vector code still keeps in order");
}

TEST(gcc_reports_an_openmp_loop_on_the_line_of_its_inner_loop)
{
    write_file("remarks.txt",
               "k.c:6:27: missed: couldn't vectorize loop\n"
               "k.c:6:27: missed: not vectorized: control flow in loop.\n"
               "k.c:6:34: missed: couldn't vectorize loop\n"
               "k.c:7:25: missed: not vectorized: no vectype for stmt: _40 = *_39;\n");
    const char *found = advice_on("outer-loops-remark", "--remarks", "remarks.txt");
    assert_contains(found, "vector-reduction");
    assert_lacks(found, "control flow");
}

RUN_TESTS(CASE(advice_that_pays_is_given_with_all_that_it_needs), CASE(advice_that_is_false_is_not),
          CASE(a_header_of_the_tree_is_the_applications_also_without_a_flag),
          CASE(gcc_calls_a_sum_vectorized_that_it_adds_in_order),
          CASE(gcc_reports_an_openmp_loop_on_the_line_of_its_inner_loop))
