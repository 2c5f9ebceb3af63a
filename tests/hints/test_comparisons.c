// The verdict of a comparison, and the gates on it. All timings are made up.
#include "said.h"

#define HEADER                                                                         \
    "Name,Module,Coverage (%),Max Time Over Threads (s),Time w.r.t. Wall Time (s),Nb " \
    "Threads,Deviation (walltime)\n"
#define TEXT(...) RUN(ovannotate_path(), "--format", "markdown", __VA_ARGS__)
#define STATUS(...) OVANNOTATE("--format", "quickfix", __VA_ARGS__).status

static void write_runs(const char *old, const char *new)
{
    write_file("k.c", "void kernel(int n, double *a)\n{\n#pragma omp parallel for\n"
                      "    for (int i = 0; i < n; i++)\n        a[i] = 0;\n}\n"
                      "void copy(int n, double *a)\n{\n#pragma omp parallel for\n"
                      "    for (int i = 0; i < n; i++)\n        a[i] = 1;\n}\n"
                      "int main(void)\n{\n    copy(1, 0);\n}\n");
    write_file("old.csv", arena_printf(arena, "%s%s", HEADER, old));
    write_file("new.csv", arena_printf(arena, "%s%s", HEADER, new));
}

static json_object *verdict(void)
{
    return json_at(OVANNOTATE_JSON("old.csv", "new.csv"), "/comparisons/0");
}

static void write_slower_barrier(void)
{
    write_runs("kernel._omp_fn.0,exec,95,9.5,9.5,8,0.05\n"
               "gomp_barrier_wait_end,libgomp.so.1,5,0.5,0.5,8,0.05\n",
               "kernel._omp_fn.0,exec,47.5,9.5,9.5,8,0.05\n"
               "gomp_barrier_wait_end,libgomp.so.1,52.5,10.5,10.5,8,0.05\n");
}

TEST(a_slower_run_trips_the_gate_wherever_the_time_went)
{
    write_slower_barrier();
    assert_int_equal(STATUS("old.csv", "new.csv", "--fail-on", "run-difference=10"), 1);
    assert_int_equal(STATUS("old.csv", "new.csv", "--fail-on", "run-difference=101"), 0);
    assert_int_equal(STATUS("new.csv", "old.csv", "--fail-on", "run-difference"), 0);
}

TEST(the_verdict_comes_first)
{
    write_slower_barrier();
    const char *headline = "new is slower than old: 2.0 times as long, 20.00 s against 10.00 s";
    assert_true(starts_with(RUN(ovannotate_path(), "old.csv", "new.csv", "--format", "terminal"),
                            headline));
    assert_contains(TEXT("old.csv", "new.csv"),
                    arena_printf(arena,
                                 "## Hotspots\n\n**%s.**\n\n- 10.00 s more in the OpenMP runtime",
                                 headline));
    json_object *result = verdict();
    assert_string_equal(JSON_STRING(result, "/outcome"), "slower");
    assert_near(JSON_NUMBER(result, "/percent"), 100, 0.01);
    assert_int_equal(JSON_LENGTH(result, "/shifts"), 1);
    assert_string_equal(JSON_STRING(result, "/shifts/0/kind"), "openmp");
    assert_string_equal(JSON_STRING(result, "/hints_new/0/rule"), "runtime-wait");
    assert_contains(TEXT("old.csv", "new.csv", "--no-hints"), headline);
}

TEST(a_stored_report_gives_the_same_verdict)
{
    write_slower_barrier();
    write_file("old.json", RUN(ovannotate_path(), "old.csv", "--format", "json"));
    json_object *stored = json_at(OVANNOTATE_JSON("old.json", "new.csv"), "/comparisons/0");
    assert_true(json_object_equal(json_at(stored, "/shifts"), json_at(verdict(), "/shifts")));
    assert_string_equal(JSON_STRING(stored, "/outcome"), "slower");
}

TEST(builds_within_two_percent_tie)
{
    write_runs("kernel._omp_fn.0,exec,100,10,10,8,0\n",
               "kernel._omp_fn.0,exec,100,10.15,10.15,8,0\n");
    assert_string_equal(JSON_STRING(verdict(), "/message"),
                        "new ties with old: 10.15 s against 10.00 s");
    assert_int_equal(JSON_LENGTH(verdict(), "/shifts"), 0);
    assert_int_equal(STATUS("old.csv", "new.csv", "--fail-on", "run-difference"), 0);
    assert_int_equal(STATUS("old.csv", "new.csv", "--fail-on", "run-difference=1"), 1);
}

TEST(a_few_samples_are_no_difference)
{
    write_runs("kernel._omp_fn.0,exec,100,0.02,0.02,8,0\n",
               "kernel._omp_fn.0,exec,100,0.04,0.04,8,0\n");
    assert_contains(JSON_STRING(verdict(), "/message"), "too short");
    assert_int_equal(STATUS("old.csv", "new.csv", "--fail-on", "run-difference"), 0);
}

static void write_parallelized_copy(void)
{
    write_runs("kernel._omp_fn.0,exec,60,6,6,8,0\ncopy,exec,5,4,0.5,1,0\n"
               "gomp_barrier_wait_end,libgomp.so.1,35,4,3.5,7,0\n",
               "kernel._omp_fn.0,exec,92.31,6,6,8,0\ncopy._omp_fn.0,exec,7.69,0.5,0.5,8,0\n");
}

TEST(work_is_followed_into_a_region)
{
    write_parallelized_copy();
    const char *text = TEXT("old.csv", "new.csv");
    assert_contains(text, "function copy (k.c:7), from 4.00 s to 0.50 s; the work moved to");
    assert_contains(text, "parallel region in copy (k.c:9)");
    assert_contains(text, "serial at k.c:7 (runs on 1 of 8 threads)");
    assert_int_equal(JSON_LENGTH(verdict(), "/hints_gone"), 2);
    assert_int_equal(JSON_LENGTH(verdict(), "/hints_new"), 0);
}

TEST(a_hint_that_went_away_promises_nothing_and_trips_nothing)
{
    write_parallelized_copy();
    assert_lacks(TEXT("old.csv", "new.csv"), "could save");
    assert_int_equal(STATUS("old.csv", "new.csv", "--fail-on", "serial,runtime-wait"), 0);
    assert_int_equal(STATUS("new.csv", "old.csv", "--fail-on", "serial"), 1);
    assert_int_equal(STATUS("old.csv", "new.csv", "--run", "old", "--fail-on", "serial"), 1);
}

TEST(a_new_hint_is_shown_though_the_site_became_faster)
{
    write_runs("kernel._omp_fn.0,exec,100,10,10,8,0\n",
               "kernel._omp_fn.0,exec,50,8,4,8,2\ngomp_barrier_wait_end,libgomp.so.1,50,6,4,8,2\n");
    const Hotspots *hotspots = ANALYSE("old.csv", "new.csv");
    assert_true(starts_with(row_hint(hotspots, 0, "imbalance")->evidence, "in new, "));
    assert_int_equal(STATUS("old.csv", "new.csv", "--fail-on", "imbalance"), 1);
}

TEST(work_is_followed_into_a_library)
{
    write_runs("kernel._omp_fn.0,exec,100,10,10,8,0\n",
               "kernel._omp_fn.0,exec,60,6,6,8,0\nmemset,libc.so.6,40,4,4,8,0\n");
    assert_string_equal(JSON_STRING(verdict(), "/outcome"), "tie");
    assert_string_equal(JSON_STRING(verdict(), "/shifts/1/function"), "memset");
    assert_int_equal(JSON_INT(verdict(), "/shifts/1/from/line"), 3);
    assert_int_equal(STATUS("new.csv", "old.csv", "--fail-on", "run-difference"), 0);
}

TEST(inlining_is_no_slowdown)
{
    write_runs("main,exec,20,2,2,1,0\ncopy,exec,80,8,8,1,0\n", "main,exec,100,10,10,1,0\n");
    assert_int_equal(JSON_LENGTH(verdict(), "/shifts"), 1);
    assert_contains(JSON_STRING(verdict(), "/shifts/0/message"),
                    "the work of #2 function copy (k.c:7) moved to #1 function main");
    assert_int_equal(STATUS("old.csv", "new.csv", "--fail-on", "run-difference"), 0);
}

TEST(a_hotspot_whose_twin_has_no_place_is_not_called_new)
{
    write_runs("kernel._omp_fn.0,exec,60,6,6,8,0\nelsewhere,exec,40,4,4,8,0\n",
               "kernel._omp_fn.0,exec,60,6,6,8,0\ncopy._omp_fn.0,exec,40,4,4,8,0\n");
    assert_int_equal(JSON_LENGTH(verdict(), "/shifts"), 0);
}

// One report with three runs, of which the last is neither the longest nor the shortest.
static void write_three_builds(void)
{
    write_runs("", "");
    write_file(
        "three.csv",
        "Name,Module,Coverage a (%),Coverage b (%),Coverage c (%),"
        "Max Time Over Threads a (s),Max Time Over Threads b (s),Max Time Over Threads c (s),"
        "Time w.r.t. Wall Time a (s),Time w.r.t. Wall Time b (s),Time w.r.t. Wall Time c (s),"
        "Nb Threads a,Nb Threads b,Nb Threads c\n"
        "kernel._omp_fn.0,exec,100,100,40,100,2,2,100,2,2,8,8,8\n"
        "gomp_barrier_wait_end,libgomp.so.1,NA,NA,60,NA,NA,3,NA,NA,3,NA,NA,8\n");
}

TEST(findings_of_every_run_are_shown)
{
    write_three_builds();
    assert_contains(run_hint(ANALYSE("three.csv"), "runtime-wait")->evidence, "in c ");
    assert_null(hint_of(&ANALYSE("three.csv", "--run", "b")->hints, "runtime-wait"));
    assert_contains(TEXT("three.csv"), "| 100.0% in a |");
}

TEST(the_faster_build_is_promised_no_saving)
{
    write_three_builds();
    assert_lacks(TEXT("three.csv", "--run", "b"), "could save");
    assert_near(row_hint(ANALYSE("three.csv", "--run", "a"), 0, "run-difference")->gain_seconds, 98,
                0.01);
}

TEST(a_faster_third_run_does_not_make_a_tie_a_slowdown)
{
    write_runs("kernel._omp_fn.0,exec,100,10,10,8,0\n",
               "kernel._omp_fn.0,exec,100,10.02,10.02,8,0\n");
    write_file("third.csv", HEADER "kernel._omp_fn.0,exec,100,5,5,8,0\n");
    assert_int_equal(STATUS("old.csv", "new.csv", "third.csv", "--fail-on", "run-difference"), 0);
}

TEST(nothing_is_said_twice_of_runs_that_wait_alike)
{
    write_runs("kernel._omp_fn.0,exec,80,8,8,8,0\ngomp_barrier_wait_end,libgomp.so.1,20,2,2,8,0\n",
               "kernel._omp_fn.0,exec,79,15.8,15.8,8,0\n"
               "gomp_barrier_wait_end,libgomp.so.1,21,4.2,4.2,8,0\n");
    const char *text = TEXT("old.csv", "new.csv");
    assert_contains(text, "for the average thread; the share is 20.0% in old;");
    assert_contains(text, "\nEach run has 8 threads.\n");
    assert_lacks(text, "In the profile");
}

TEST(a_stripped_library_s_name_is_not_taken_at_its_word)
{
    write_runs("kernel._omp_fn.0,exec,100,10,10,8,0\n",
               "kernel._omp_fn.0,exec,80,10,10,8,0\nf64xsubf128,libm.so.6,20,2.5,2.5,8,0\n");
    const char *text = TEXT("old.csv", "new.csv");
    assert_contains(text, "most of that is in unnamed code near f64xsubf128 of libm.so.6");
    assert_contains(text, "| unnamed code near f64xsubf128 in libm.so.6");
}

TEST(a_time_from_the_last_digit_of_a_coverage_is_marked)
{
    write_runs("", "");
    write_file("old.csv", "Name,Module,Coverage (%),Time w.r.t. Wall Time (s),Nb Threads\n"
                          "kernel._omp_fn.0,exec,99.98,39.99,64\ncopy,exec,0.02,0.01,1\n");
    const char *text = TEXT("old.csv");
    assert_contains(text, "| \\~39.99 s |");
    assert_contains(text, "| \\~\\~0.51 s |");
    assert_contains(text, "\n`~~` a rough estimate");
}

TEST(on_one_thread_the_share_of_the_run_is_the_coverage)
{
    write_runs("copy,exec,81.25,0.06,0.06,1,0\nmain,exec,18.75,0.01,0.01,1,0\n", "");
    assert_contains(TEXT("old.csv"), "| 0.06 s | 81.2% | 81.2% |");
}

RUN_TESTS(CASE(on_one_thread_the_share_of_the_run_is_the_coverage),
          CASE(a_time_from_the_last_digit_of_a_coverage_is_marked),
          CASE(a_stripped_library_s_name_is_not_taken_at_its_word),
          CASE(nothing_is_said_twice_of_runs_that_wait_alike),
          CASE(a_slower_run_trips_the_gate_wherever_the_time_went), CASE(the_verdict_comes_first),
          CASE(a_stored_report_gives_the_same_verdict), CASE(builds_within_two_percent_tie),
          CASE(a_few_samples_are_no_difference), CASE(work_is_followed_into_a_region),
          CASE(a_hint_that_went_away_promises_nothing_and_trips_nothing),
          CASE(a_new_hint_is_shown_though_the_site_became_faster),
          CASE(work_is_followed_into_a_library), CASE(inlining_is_no_slowdown),
          CASE(a_hotspot_whose_twin_has_no_place_is_not_called_new),
          CASE(findings_of_every_run_are_shown), CASE(the_faster_build_is_promised_no_saving),
          CASE(a_faster_third_run_does_not_make_a_tie_a_slowdown))
