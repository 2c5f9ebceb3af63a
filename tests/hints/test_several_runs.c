#include "said.h"

enum { RUNS = 4 };

static void write_sources(void)
{
    write_file("a.c",
               "void f(void)\n{\n#pragma omp parallel\n    helper();\n#pragma omp parallel\n    "
               "work();\n#pragma omp parallel\n    work();\n}\nvoid helper(void)\n{\n}\n");
}

// Balanced regions with these times on 1, 4, 16 and 32 threads.
static void write_scaling(const double (*seconds)[RUNS], size_t regions)
{
    static const int threads[RUNS] = {1, 4, 16, 32};
    static const char *const columns[] = {
        "Coverage t%d (%%)", "Max Time Over Threads t%d (s)", "Time w.r.t. Wall Time t%d (s)",
        "Nb Threads t%d",    "Deviation (walltime) t%d",      "(t%d) Efficiency"};
    double totals[RUNS] = {0};
    Text text = {.arena = arena};
    text_add(&text, "Name\tModule");
    for (size_t i = 0; i < COUNT_OF(columns) * RUNS; i++)
        text_addf(&text, "\t%s", arena_printf(arena, columns[i / RUNS], threads[i % RUNS]));
    for (size_t i = 0; i < regions * RUNS; i++)
        totals[i % RUNS] += seconds[i / RUNS][i % RUNS];
    for (size_t region = 0; region < regions; region++) {
        text_addf(&text, "\n○f._omp_fn.%zu\texec", region);
        for (size_t i = 0; i < COUNT_OF(columns) * RUNS; i++) {
            double time = seconds[region][i % RUNS];
            double cells[] = {100 * time / totals[i % RUNS], time, time, threads[i % RUNS], 0, 1};
            text_addf(&text, "\t%.2f", cells[i / RUNS]);
        }
    }
    write_sources();
    write_file("report.txt", text_string(&text));
}

TEST(scaling_says_where_the_curve_flattens)
{
    write_scaling((const double[][RUNS]){{64, 16, 8.2, 8}, {64, 16, 4, 2.1}}, 2);
    const Hotspots *hotspots = ANALYSE("report.txt");
    const Hint *hint = row_hint(hotspots, 0, "scaling");
    assert_contains(hint->evidence, "an efficiency of 0.25, and flat from 16 threads on");
    assert_contains(hint->advice, "move less data");
    assert_near(hint->lost_seconds, 6, 1e-6);
    assert_false(hint->gain_seconds > 0);
    assert_false(row_has_hint(hotspots, 1, "scaling"));
    assert_false(row_has_hint(ANALYSE("report.txt", "--run", "t4"), 0, "scaling"));
}

TEST(regions_that_saturate_together_are_one_finding)
{
    write_scaling((const double[][RUNS]){{64, 16, 8.2, 8}, {32, 8, 4.1, 4}, {64, 16, 4, 2}}, 3);
    const Hotspots *hotspots = ANALYSE("report.txt");
    const Hint *finding = run_hint(hotspots, "scaling");
    assert_int_equal(finding->sites.count, 2);
    assert_contains(finding->evidence, "they gain at most 3% past 16 threads");
    assert_ptr_equal(row_hint(hotspots, 1, "scaling")->finding, finding);
}

TEST(what_may_be_weak_scaling_gets_no_hint)
{
    write_scaling((const double[][RUNS]){{10, 10.1, 10.2, 10.4}}, 1);
    assert_false(row_has_hint(ANALYSE("report.txt"), 0, "scaling"));
}

TEST(a_difference_must_exceed_the_deviations)
{
    write_sources();
    write_report("old.txt", WORDS("○f._omp_fn.0;;40;4;8;0.1", "○f._omp_fn.1;;30;3;8;0.3",
                                  "○f._omp_fn.2;;20;2"));
    write_report("new.txt", WORDS("○f._omp_fn.0;;46;4.6;8;0.1", "○f._omp_fn.1;;33;3.5;8;0.3",
                                  "○f._omp_fn.2;;20;2.02"));
    const Hotspots *hotspots = ANALYSE("old.txt", "new.txt");
    assert_near(row_hint(hotspots, 0, "run-difference")->gain_seconds, 0.6, 1e-6);
    assert_false(row_has_hint(hotspots, 1, "run-difference"));
    assert_false(row_has_hint(hotspots, 2, "run-difference"));
}

TEST(time_that_only_moved_is_no_difference)
{
    write_sources();
    write_report("old.txt", WORDS("○f._omp_fn.0;;50"));
    write_report("new.txt", WORDS("○f._omp_fn.0;;30", "○memset;libc.so.6;19"));
    assert_false(row_has_hint(ANALYSE("old.txt", "new.txt"), 0, "run-difference"));
    write_report("new.txt", WORDS("○f._omp_fn.0;;30", "○helper;;19"));
    assert_false(row_has_hint(ANALYSE("old.txt", "new.txt"), 0, "run-difference"));
    write_report("new.txt", WORDS("○f._omp_fn.0;;30", "○__sched_yield;libc.so.6;19"));
    assert_true(row_has_hint(ANALYSE("old.txt", "new.txt"), 0, "run-difference"));
}

TEST(the_gate_trips_on_a_slowdown_past_its_threshold)
{
    write_sources();
    write_report("old.txt", WORDS("○f._omp_fn.0;;40"));
    write_report("new.txt", WORDS("○f._omp_fn.0;;46"));
    Outcome tripped = OVANNOTATE("old.txt", "new.txt", "--fail-on", "serial,run-difference=10");
    assert_int_equal(tripped.status, 1);
    assert_contains(tripped.err, "--fail-on run-difference tripped in a.c, line 3");
    assert_int_equal(OVANNOTATE("old.txt", "new.txt", "--fail-on", "run-difference=20").status, 0);
    assert_int_equal(OVANNOTATE("new.txt", "old.txt", "--fail-on", "run-difference").status, 0);
    assert_int_equal(OVANNOTATE("old.txt", "new.txt", "--fail-on", "serial").status, 0);
}

RUN_TESTS(CASE(scaling_says_where_the_curve_flattens),
          CASE(regions_that_saturate_together_are_one_finding),
          CASE(what_may_be_weak_scaling_gets_no_hint),
          CASE(a_difference_must_exceed_the_deviations),
          CASE(time_that_only_moved_is_no_difference),
          CASE(the_gate_trips_on_a_slowdown_past_its_threshold))
