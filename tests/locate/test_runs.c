#include "analysis.h"

#define REGION "#pragma omp parallel\n    work();\n"

static void write_regions(void)
{
    write_file("a.c", "void f(void)\n{\n" REGION REGION REGION "}\n");
    write_file("b.c", "void g(void)\n{\n" REGION "}\nvoid setup(void)\n{\n}\n");
}

TEST(rows_of_several_reports_are_one_site_with_each_runs_figures)
{
    write_regions();
    write_report("gcc.txt", WORDS("○g._omp_fn.0;;40"));
    write_report("intel.txt", WORDS("○g.extracted;;50"));
    const Hotspots *hotspots = ANALYSE("gcc.txt", "intel.txt");
    const Site *site = hotspots->ranked.items[0];
    assert_int_equal(hotspots->ranked.count, 1);
    assert_near(site->figures[0].max_seconds, 4, 1e-9);
    assert_near(site->seconds, 5, 1e-9);
    assert_near(ANALYSE("gcc.txt", "intel.txt", "--run", hotspots->profile->runs.items[0].name)
                    ->ranked.items[0]
                    ->seconds,
                4, 1e-9);
    assert_null(try_analysis(WORDS("gcc.txt", "intel.txt", "--run", "none")));
    assert_contains(context->error.cause, "there is no run 'none'; the runs are gcc");
}

TEST(a_nameless_row_needs_its_time_and_its_number_to_agree)
{
    write_regions();
    write_report("gcc.txt", WORDS("○f._omp_fn.1;;60", "○g._omp_fn.0;;20"));
    REPORT("○.omp_outlined..2;;58", "○.omp_outlined.;;21");
    assert_places("a.c:5 b.c:3 a.c:5 b.c:3", "gcc.txt");
}

TEST(time_alone_does_not_place_a_nameless_row)
{
    write_regions();
    write_report("gcc.txt", WORDS("○f._omp_fn.1;;60", "○g._omp_fn.0;;20"));
    REPORT("○.omp_outlined..40;;58", "○.omp_outlined..2;;21");
    assert_places("nameless nameless a.c:5 b.c:3", "gcc.txt");
    // Nor do number and time, when a rival's time is close.
    write_report("gcc.txt", WORDS("○f._omp_fn.1;;40", "○g._omp_fn.0;;36"));
    REPORT("○.omp_outlined..2;;40", "○.omp_outlined.;;36");
    assert_places("nameless nameless a.c:5 b.c:3", "gcc.txt");
}

TEST(a_neighbour_in_the_binary_is_a_witness)
{
    write_regions();
    write_report("gcc.txt", WORDS("○f._omp_fn.1;;60", "○f._omp_fn.2;;5", "○g._omp_fn.0;;5"));
    REPORT("○.omp_outlined..40#0x1000;;58", "○.omp_outlined..42#0x1200;;5");
    assert_places("a.c:5 a.c:7 a.c:5 a.c:7 b.c:3", "gcc.txt");
    REPORT("○.omp_outlined..40#0x1000;;58", "○.omp_outlined..42#0x90000;;5");
    assert_places("nameless nameless a.c:5 a.c:7 b.c:3", "gcc.txt");
}

TEST(a_report_with_loops_places_the_same_binarys_nameless_rows)
{
    write_file("a.c", "void f(int *a, int n)\n{\n#pragma omp parallel for\n    for (int i = 0; i < "
                      "n; i++)\n        a[i] = 1;\n" REGION "}\n");
    write_report("loops.txt", WORDS("►.omp_outlined..8#0x1000;;5", "○Loop 1 - a.c:4-5 - exec;;5"));
    REPORT("○.omp_outlined..8#0x1000;;80", "○.omp_outlined..8#0x2000;;15");
    assert_places("a.c:3 nameless a.c:3 a.c:4", "loops.txt");
}

TEST(another_run_tells_a_functions_unnumbered_regions_apart)
{
    write_regions();
    write_report("gcc.txt", WORDS("○f._omp_fn.0;;10", "○f._omp_fn.1;;11", "○f._omp_fn.2;;50"));
    REPORT("○f.extracted;;52", "○f.extracted.3;;10", "○f.extracted.9;;11");
    assert_places("a.c:7 ambiguous ambiguous a.c:3 a.c:5 a.c:7", "gcc.txt");
}

static const char *shown_functions(const Hotspots *hotspots)
{
    Strings names = {0};
    ARRAY_EACH (site, &hotspots->ranked)
        if ((*site)->shown)
            ARRAY_PUSH(arena, &names, (*site)->function);
    return join_strings(arena, &names, " ");
}

TEST(the_slowest_thread_ranks_and_selects)
{
    write_regions();
    REPORT("○g._omp_fn.0;;0.9", "○f._omp_fn.0;;60", "○setup;;0.8;0.64;1");
    assert_string_equal(shown_functions(ANALYSE("report.txt")), "f setup");
    assert_string_equal(shown_functions(ANALYSE("report.txt", "--all")), "f setup g");
    assert_string_equal(shown_functions(ANALYSE("report.txt", "--all", "--sort", "coverage")),
                        "f g setup");
    assert_string_equal(shown_functions(ANALYSE("report.txt", "--min-percent", "7")), "f");
    assert_string_equal(shown_functions(ANALYSE("report.txt", "--top", "1")), "f");
    assert_string_equal(shown_functions(ANALYSE("report.txt", "--top", "1", "--sort", "gain")),
                        "setup");
}

TEST(a_missing_maximum_is_estimated_from_coverage_and_threads)
{
    write_regions();
    write_file("report.txt", "Name\tModule\tCoverage (%)\tTime w.r.t. Wall Time (s)\tNb "
                             "Threads\n○g._omp_fn.0\texec\t50\t5\t8\n○setup\texec\t5\t0.5\t1\n");
    const Site *setup = site_of_row(ANALYSE("report.txt"), 1);
    assert_true(setup->estimated);
    assert_near(setup->seconds, 4, 1e-6);
}

RUN_TESTS(CASE(rows_of_several_reports_are_one_site_with_each_runs_figures),
          CASE(a_nameless_row_needs_its_time_and_its_number_to_agree),
          CASE(time_alone_does_not_place_a_nameless_row),
          CASE(a_neighbour_in_the_binary_is_a_witness),
          CASE(a_report_with_loops_places_the_same_binarys_nameless_rows),
          CASE(another_run_tells_a_functions_unnumbered_regions_apart),
          CASE(the_slowest_thread_ranks_and_selects),
          CASE(a_missing_maximum_is_estimated_from_coverage_and_threads))
