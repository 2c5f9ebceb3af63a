#include "said.h"

static void write_region(const char *directive, const char *body)
{
    write_file(
        "a.c",
        arena_printf(
            arena,
            "void f(int *a, int *row, int n)\n{\n#pragma omp %s\n    for (int i = 0; i < n; i++) "
            "{\n        %s\n    }\n}\n"
            "void g(void)\n{\n#pragma omp parallel\n    work();\n}\nvoid setup(void)\n{\n}\n",
            directive, body));
}

TEST(imbalance_is_the_slowest_thread_against_the_mean)
{
    write_region("parallel for", "a[i] = 0;");
    REPORT("○f._omp_fn.0;;40;5;8;0.9");
    const Hint *hint = row_hint(ANALYSE("report.txt"), 0, "imbalance");
    assert_near(hint->gain_seconds, 1, 1e-6);
    assert_contains(hint->evidence, "takes 5.00 s and the average one at most 4.00 s");
}

TEST(a_lone_straggler_is_imbalance_too)
{
    write_region("parallel for", "a[i] = 0;");
    REPORT("○f._omp_fn.0;;30;6;200;0.2");
    assert_near(row_hint(ANALYSE("report.txt"), 0, "imbalance")->gain_seconds, 3, 1e-6);
}

TEST(balanced_small_and_serial_rows_have_no_imbalance)
{
    write_region("parallel for", "a[i] = 0;");
    REPORT("○f._omp_fn.0;;40;4.4;8;0.2", "○g._omp_fn.0;;0.5;0.12;8;0.05", "○setup;;3;2.4;1;0");
    const Hotspots *hotspots = ANALYSE("report.txt", "--all");
    for (size_t row = 0; row < 3; row++)
        assert_false(row_has_hint(hotspots, row, "imbalance"));
}

TEST(a_schedule_is_only_advised_where_it_can_help)
{
    static const char *const cases[][3] = {
        {"parallel for", "for (int j = row[i]; j < row[i + 1]; j++) a[j] = 0;",
         "differs between iterations, so try schedule(dynamic)"},
        {"parallel for", "for (int j = 0; j < i; j++) a[j] = 0;",
         "differs between iterations, so try schedule(dynamic)"},
        {"parallel for", "for (int j = i; j < i + 3; j++) a[j] = 0;",
         "nothing shows that its iterations differ"},
        {"parallel for", "for (int j = 0; j < n; j++) a[j] = 0;",
         "nothing shows that its iterations differ"},
        {"parallel for", "a[i] = solve(i);", "if the calls in the loop differ in cost"},
        {"parallel for schedule(guided, 4)", "a[i] = solve(i);", "already"},
        {"parallel for schedule(runtime)", "a[i] = solve(i);", "OMP_SCHEDULE"},
        {"parallel", "for (int j = 0; j < i; j++) a[j] = 0;", "no one worksharing loop"},
        {"taskloop", "a[i] = 0;", "tasks"},
    };
    REPORT("○f._omp_fn.0;;40;5;8;0.9");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_region(cases[i][0], cases[i][1]);
        assert_contains(row_hint(ANALYSE("report.txt"), 0, "imbalance")->advice, cases[i][2]);
    }
}

TEST(regions_with_one_ratio_are_one_finding)
{
    write_region("parallel for", "for (int j = 0; j < i; j++) a[j] = 0;");
    REPORT("○f._omp_fn.0;;40;5;8;0.9", "○g._omp_fn.0;;20;2.48;8;0.45");
    const Hotspots *hotspots = ANALYSE("report.txt");
    const Hint *finding = run_hint(hotspots, "imbalance");
    assert_int_equal(finding->sites.count, 2);
    assert_near(finding->gain_seconds, 1.48, 1e-6);
    assert_ptr_equal(row_hint(hotspots, 1, "imbalance")->finding, finding);
    assert_contains(row_hint(hotspots, 0, "imbalance")->advice, "NUMA");
    assert_contains(row_hint(ANALYSE("report.txt", "--top", "1"), 0, "imbalance")->advice, "NUMA");
    REPORT("○f._omp_fn.0;;40;5;8;0.9", "○g._omp_fn.0;;20;4;8;1.2");
    assert_null(hint_of(&ANALYSE("report.txt")->hints, "imbalance"));
}

TEST(serial_code_hides_behind_a_small_coverage)
{
    write_region("parallel for", "a[i] = 0;");
    REPORT("○f._omp_fn.0;;60", "○setup;;3;2.4;1", "○g._omp_fn.0;;1;0.8;1");
    const Hotspots *hotspots = ANALYSE("report.txt");
    assert_false(row_has_hint(hotspots, 0, "serial"));
    assert_near(row_hint(hotspots, 1, "serial")->gain_seconds, 2.1, 1e-6);
    assert_contains(row_hint(hotspots, 2, "serial")->advice, "num_threads");
    assert_false(row_has_hint(ANALYSE("report.txt", "--disable", "serial"), 1, "serial"));
}

TEST(one_thread_for_each_process_is_serial_unless_that_is_all_of_them)
{
    write_region("parallel for", "a[i] = 0;");
    REPORT("○f._omp_fn.0;;60", "○setup;;10;2;4", "○MPI_Wait;libmpi.so.12;1;0.2;4");
    assert_contains(row_hint(ANALYSE("report.txt"), 1, "serial")->evidence,
                    "4 of 8 threads, one for each process");
    REPORT("○setup;;90;9;4", "○MPI_Wait;libmpi.so.12;1;0.2;4");
    assert_false(row_has_hint(ANALYSE("report.txt"), 0, "serial"));
    REPORT("○setup;;100;10;1");
    assert_false(row_has_hint(ANALYSE("report.txt"), 0, "serial"));
}

TEST(a_function_that_is_only_named_like_mpi_does_not_count_processes)
{
    write_region("parallel for", "a[i] = 0;");
    write_file("opal.c", "void opal_opacity(void)\n{\n}\n");
    REPORT("○f._omp_fn.0;;60", "○setup;;10;2;4", "○opal_opacity;;1;0.2;4");
    assert_false(row_has_hint(ANALYSE("report.txt"), 1, "serial"));
}

TEST(serial_library_calls_are_a_finding)
{
    write_region("parallel for", "a[i] = 0;");
    REPORT("○f._omp_fn.0;;60", "○random;libc.so.6;4;3.2;1", "○memcpy;libc.so.6;20");
    assert_contains(run_hint(ANALYSE("report.txt"), "serial")->evidence, "(random 3.20 s)");
}

TEST(waiting_names_its_causes)
{
    write_region("parallel for", "a[i] = 0;");
    REPORT("○f._omp_fn.0;;70", "○setup;;3;2.4;1", "○omp_get_num_procs;libgomp.so.1;5",
           "○__sched_yield;libc.so.6;20");
    const Hint *finding = run_hint(ANALYSE("report.txt"), "runtime-wait");
    assert_contains(finding->evidence, "25.0% of CPU time");
    assert_contains(finding->evidence, "serial code idles the other threads for 2.10 s");
    assert_string_equal(finding->sites.items[0]->function, "setup");
}

TEST(waiting_points_at_a_region_inside_a_loop)
{
    write_file("a.c", "void f(int n)\n{\n    for (int i = 0; i < n; i++) {\n#pragma omp parallel\n "
                      "       work();\n    }\n}\n");
    REPORT("○f._omp_fn.0;;50", "○gomp_barrier_wait;libgomp.so.1;50");
    assert_contains(run_hint(ANALYSE("report.txt"), "runtime-wait")->evidence,
                    "each iteration of the loop at line 3");
}

TEST(mpi_counts_apart_and_a_little_waiting_is_no_finding)
{
    write_region("parallel for", "a[i] = 0;");
    REPORT("○f._omp_fn.0;;85", "○gomp_barrier_wait;libgomp.so.1;8", "○MPI_Wait;libmpi.so.12;7");
    assert_null(hint_of(&ANALYSE("report.txt")->hints, "runtime-wait"));
    REPORT("○f._omp_fn.0;;70", "○MPI_Wait;libmpi.so.12;30");
    assert_contains(run_hint(ANALYSE("report.txt"), "runtime-wait")->evidence, "the MPI library");
}

TEST(the_machine_is_not_blamed_when_a_long_hotspot_is_balanced)
{
    write_region("parallel for", "a[i] = 0;");
    REPORT("○f._omp_fn.0;;20;3;8;0.7", "○g._omp_fn.0;;20;3.02;8;0.7", "○setup;;40;4.05;8;0.05");
    const Hint *finding = run_hint(ANALYSE("report.txt"), "imbalance");
    assert_contains(finding->evidence, "line 13 of a.c is balanced on the same threads");
    assert_lacks(finding->advice, "NUMA");
    REPORT("○f._omp_fn.0;;20;3;8;0.7", "○setup;;40;4.05;8;0.05");
    assert_lacks(row_hint(ANALYSE("report.txt"), 0, "imbalance")->advice, "NUMA");
    REPORT("○f._omp_fn.0;;20;3;8;0.7", "○setup;;4;0.4;8;0");
    assert_contains(row_hint(ANALYSE("report.txt"), 0, "imbalance")->advice, "NUMA");
}

TEST(a_library_call_of_every_rank_is_not_serial)
{
    write_region("parallel for", "a[i] = 0;");
    static const char functions[] =
        "function_id;module;function_name;time_p;time_s;time_s_avg;time_s_max;nb_threads;\n"
        "1;app;setup;80;8;8;8;4;\n2;libmpi.so.40;MPI_Wait;7;0.7;0.7;0.8;4;\n"
        "3;libc.so.6;%s;13;1.3;1.3;5;%d;\n";
    write_file("ranks.csv", arena_printf(arena, functions, "fwrite", 4));
    assert_null(hint_of(&ANALYSE("ranks.csv")->hints, "serial"));
    write_file("ranks.csv", arena_printf(arena, functions, "__poll", 3));
    assert_null(hint_of(&ANALYSE("ranks.csv")->hints, "serial"));
    write_file("ranks.csv", arena_printf(arena, functions, "fwrite", 1));
    assert_contains(run_hint(ANALYSE("ranks.csv"), "serial")->evidence, "fwrite");
}

TEST(what_sampling_alone_gives_is_no_imbalance)
{
    write_region("parallel for", "a[i] = 0;");
    // 60 samples on each of 64 equal threads deviate by 8, and the largest count is near 80.
    REPORT("○f._omp_fn.0;;3;0.41;64;0.05", "○g._omp_fn.0;;97;9.7;64;0.05");
    assert_false(row_has_hint(ANALYSE("report.txt"), 0, "imbalance"));
    REPORT("○f._omp_fn.0;;3;0.41;64;0.09", "○g._omp_fn.0;;97;9.7;64;0.05");
    assert_true(row_has_hint(ANALYSE("report.txt"), 0, "imbalance"));
}

TEST(a_small_cause_is_not_given_as_the_reason_for_waiting)
{
    write_region("parallel for", "a[i] = 0;");
    REPORT("○f._omp_fn.0;;19", "○setup;;1;0.8;1", "○gomp_barrier_wait;libgomp.so.1;80");
    assert_contains(run_hint(ANALYSE("report.txt"), "runtime-wait")->evidence,
                    "8.00 s for the average thread; serial code explains only 0.70 s of that");
}

RUN_TESTS(CASE(a_function_that_is_only_named_like_mpi_does_not_count_processes),
          CASE(a_small_cause_is_not_given_as_the_reason_for_waiting),
          CASE(what_sampling_alone_gives_is_no_imbalance),
          CASE(imbalance_is_the_slowest_thread_against_the_mean),
          CASE(a_lone_straggler_is_imbalance_too),
          CASE(balanced_small_and_serial_rows_have_no_imbalance),
          CASE(a_schedule_is_only_advised_where_it_can_help),
          CASE(regions_with_one_ratio_are_one_finding),
          CASE(serial_code_hides_behind_a_small_coverage),
          CASE(one_thread_for_each_process_is_serial_unless_that_is_all_of_them),
          CASE(serial_library_calls_are_a_finding), CASE(waiting_names_its_causes),
          CASE(waiting_points_at_a_region_inside_a_loop),
          CASE(mpi_counts_apart_and_a_little_waiting_is_no_finding),
          CASE(the_machine_is_not_blamed_when_a_long_hotspot_is_balanced),
          CASE(a_library_call_of_every_rank_is_not_serial))
