// What --diff says about the change itself. All timings are made up.
#include "history.h"

#define CHANGE(...)                                                                             \
    OVANNOTATE("report.txt", "--profiled-at", "HEAD", "--diff", "HEAD", "--format", "markdown", \
               __VA_ARGS__)
#define DIRECTIVE "#pragma omp parallel for SCHEDULE\n"
#define COPY_LOOP "    for (int i = 0; i < n; i++)\n        to"

static const char source[] =
    "#include \"threads.h\"\n"
    "void relax(int n, double *u, const double *near, const int *start)\n{\n" DIRECTIVE
    "    for (int i = 0; i < n; i++) {\n"
    "        double r = u[i];\n"
    "#pragma omp simd reduction(- : r)\n"
    "        for (int j = start[i]; j < start[i + 1]; j++)\n"
    "            r -= twice(near[j]);\n"
    "        u[i] = r;\n"
    "    }\n}\n"
    "void copy(int n, double *to, const double *from, const int *order)\n{\n" COPY_LOOP
    "[i] = from[order[i]];\n"
    "    for (int k = 0; k < 3; k++)\n        to[k] += 1;\n"
    "#pragma omp parallel for SCHEDULE\n    for (int m = 0; m < 3; m++)\n        to[m] = 0;\n}\n"
    "void step(int n, double *u)\n{\n"
    "    for (int block = 0; block < n; block++)\n        relax(n, u + block, u, 0);\n}\n";

static void start(bool with_loops)
{
    isolate_git();
    write_file("k.c", source);
    write_file("threads.h",
               "#define KIND static\n#define SCHEDULE schedule(KIND)\n#define OTHER 1\n"
               "static inline double sum(double a, double b) { return a + b; }\n"
               "static inline double twice(double x) { return sum(x, x); }\n"
               "static inline double thrice(double x) { return 3 * x; }\n");
    write_file("report.txt",
               arena_printf(
                   arena,
                   "Name\tModule\tCoverage run_0 (%%)\tMax Time Over Threads run_0 (s)\t"
                   "Time w.r.t. Wall Time run_0 (s)\tNb Threads run_0\tDeviation (walltime) run_0\n"
                   "►relax._omp_fn.0\texec\t50\t7\t5\t16\t1.2\n%s"
                   "►copy\texec\t1.75\t2.8\t0.18\t1\t0\n%s"
                   "○gomp_barrier_wait_end\tlibgomp.so.1\t48.25\t6\t4.82\t16\t1\n",
                   with_loops ? "►Loop 1 - k.c:5-10 - exec\t\t5\t0.7\t0.5\t16\t0\n"
                                "○Loop 2 - k.c:8-9 - exec\t\t45\t6.3\t4.5\t16\t1\n"
                              : "",
                   with_loops ? "○Loop 3 - k.c:15-16 - exec\t\t1.75\t2.8\t0.18\t1\t0\n" : ""));
    GIT("init", "--quiet");
    commit_all();
}

static void assert_made_serial(void)
{
    Outcome outcome = CHANGE("--fail-on", "serial");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.out, "**Whole run**, `serial`: this change ");
    assert_lacks(outcome.out, "could save");
}

TEST(removing_a_hot_directive_trips_the_gate)
{
    start(true);
    edit("k.c", DIRECTIVE, "");
    assert_made_serial();
    assert_contains(CHANGE("--all").out, "from around the loop at line 4");
    assert_int_equal(OVANNOTATE("report.txt", "--diff", "HEAD", "--fail-on", "serial").status, 1);
    assert_lacks(CHANGE("--disable", "serial").out, "`serial`");
    assert_lacks(CHANGE("--no-hints").out, "`serial`");
}

TEST(so_it_does_without_loop_rows)
{
    start(false);
    edit("k.c", DIRECTIVE, "// " DIRECTIVE);
    assert_made_serial();
}

TEST(so_does_keeping_the_region_on_one_thread)
{
    start(true);
    edit("k.c", " SCHEDULE", " num_threads(1)");
    assert_made_serial();
}

TEST(so_does_keeping_only_the_half_that_shares_no_work)
{
    start(true);
    edit("k.c", DIRECTIVE, "#pragma omp parallel\n");
    assert_made_serial();
}

TEST(moving_the_directive_to_the_caller_does_not)
{
    start(true);
    edit("k.c", DIRECTIVE, "");
    edit("k.c", "    for (int block", "#pragma omp parallel for\n    for (int block");
    assert_int_equal(CHANGE("--fail-on", "serial").status, 0);
}

TEST(splitting_the_directive_does_not)
{
    start(true);
    edit("k.c", DIRECTIVE, "#pragma omp parallel\n#pragma omp for\n");
    assert_int_equal(CHANGE("--fail-on", "serial").status, 0);
}

TEST(following_the_advice_addresses_the_hint)
{
    start(true);
    edit("k.c", COPY_LOOP, "#pragma omp parallel for\n" COPY_LOOP);
    Outcome outcome = CHANGE("--fail-on", "serial,runtime-wait");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.out, "addressed, as this change runs the loop at line 16 in parallel");
    assert_lacks(outcome.out, "could save");
}

TEST(a_directive_on_a_cold_loop_addresses_nothing)
{
    start(true);
    edit("k.c", "    for (int k", "#pragma omp parallel for\n    for (int k");
    assert_int_equal(CHANGE("--fail-on", "serial").status, 1);
}

TEST(a_dynamic_schedule_addresses_imbalance)
{
    start(true);
    edit("k.c", "u[i] = r;", "u[i] = 2 * r;");
    assert_int_equal(CHANGE("--fail-on", "imbalance").status, 1);
    edit("k.c", " SCHEDULE", " schedule(dynamic, 8)");
    assert_int_equal(CHANGE("--fail-on", "imbalance").status, 0);
}

TEST(a_profile_that_has_the_change_shows_what_is_left)
{
    start(true);
    edit("k.c", " SCHEDULE", " schedule(dynamic, 8)");
    commit_all();
    assert_int_equal(OVANNOTATE("report.txt", "--profiled-at", "HEAD", "--diff", "HEAD~",
                                "--fail-on", "imbalance")
                         .status,
                     1);
}

TEST(removing_simd_is_said)
{
    start(true);
    edit("k.c", "#pragma omp simd reduction(- : r)\n", "");
    assert_contains(CHANGE("--all").out, "removes the request to vectorize the loop at line 7");
    assert_int_equal(CHANGE("--fail-on", "serial").status, 0);
    assert_int_equal(CHANGE("--fail-on", "vector-directive").status, 1);
}

TEST(a_hint_on_the_source_is_addressed_when_its_cause_goes)
{
    start(true);
    edit("k.c", "from[order[i]]", "2 * from[order[i]]");
    assert_int_equal(CHANGE("--fail-on", "vector-gather").status, 1);
    edit("k.c", "order[i]", "i");
    Outcome outcome = CHANGE("--fail-on", "vector-gather");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.out, "`vector-gather`: addressed");
}

TEST(the_comparison_of_runs_is_judged_with_any_change)
{
    start(true);
    write_file(
        "slow.csv",
        "Name,Module,Coverage (%),Max Time Over Threads (s),Time w.r.t. Wall Time (s),Nb Threads\n"
        "relax._omp_fn.0,exec,100,20,20,16\n");
    Outcome outcome = OVANNOTATE("report.txt", "slow.csv", "--diff", "HEAD", "--format", "terminal",
                                 "--fail-on", "run-difference=10");
    assert_int_equal(outcome.status, 1);
    assert_true(starts_with(outcome.out, "slow is slower than report"));
    edit("k.c", DIRECTIVE, "");
    const char *text = CHANGE("slow.csv").out;
    assert_contains(text, "| this change makes it serial |");
    assert_lacks(text, "could save");
}

static const char *touched_through(void)
{
    json_object *result = ANALYSE("--profiled-at", "HEAD", "--diff", "HEAD");
    return JSON_LENGTH(result, "/sites") ? JSON_STRING(result, "/sites/0/touched_through") : "";
}

TEST(a_macro_touches_the_hotspots_that_use_it)
{
    start(true);
    edit("threads.h", "OTHER 1", "OTHER 2");
    edit("threads.h", "KIND static", "KIND static // for now");
    assert_string_equal(touched_through(), "");
    edit("threads.h", "KIND static", "KIND dynamic, 1");
    assert_string_equal(touched_through(), "the macro SCHEDULE");
    Outcome outcome = CHANGE("--fail-on", "imbalance");
    assert_contains(outcome.out, "relax");
    assert_lacks(outcome.out, "copy");
    assert_int_equal(outcome.status, 0);
}

TEST(an_inlined_function_touches_the_hotspots_that_call_it)
{
    start(true);
    edit("threads.h", "3 * x", "x + x + x");
    edit("threads.h", "return sum", "/* exact */ return sum");
    assert_string_equal(touched_through(), "");
    edit("threads.h", "a + b", "b + a");
    assert_string_equal(touched_through(), "the inlined function sum");
}

TEST(a_site_keeps_its_own_line)
{
    start(true);
    edit("k.c", "u[i] = r;", "u[i] = 2 * r;");
    assert_int_equal(JSON_INT(ANALYSE("--diff", "HEAD"), "/sites/0/line"), 4);
}

RUN_TESTS(CASE(removing_a_hot_directive_trips_the_gate), CASE(so_it_does_without_loop_rows),
          CASE(so_does_keeping_the_region_on_one_thread),
          CASE(so_does_keeping_only_the_half_that_shares_no_work),
          CASE(moving_the_directive_to_the_caller_does_not), CASE(splitting_the_directive_does_not),
          CASE(following_the_advice_addresses_the_hint),
          CASE(a_directive_on_a_cold_loop_addresses_nothing),
          CASE(a_dynamic_schedule_addresses_imbalance),
          CASE(a_profile_that_has_the_change_shows_what_is_left), CASE(removing_simd_is_said),
          CASE(a_hint_on_the_source_is_addressed_when_its_cause_goes),
          CASE(a_macro_touches_the_hotspots_that_use_it),
          CASE(an_inlined_function_touches_the_hotspots_that_call_it),
          CASE(a_site_keeps_its_own_line), CASE(the_comparison_of_runs_is_judged_with_any_change))
