// What MAQAO leaves on disk.
#include "reports.h"

#include <sys/stat.h>

#define PAGES "xp/RESULTS/app_one_html"
#define PAGE PAGES "/fcts_and_loops.html"
#define TABLES "xp/shared/lprof_npsu_run_0"
#define FULL_NAME "relax<double>(Grid&, int) [clone ._omp_fn.0]"
#define OPTIONS "GNU C++17 -g -O3 -D'A=1' -march=native"

static void copy_experiment(void)
{
    RUN("cp", "-R", sample("experiment"), "xp");
}

static void edit(const char *path, const char *old, const char *replacement)
{
    write_file(path, replaced(read_file(path), old, replacement));
}

// What the page, the CSVs and both together must agree on.
static const Row *check_tree(const Profile *profile)
{
    assert_string_equal(warnings_text(), "");
    assert_string_equal(profile->runs.items->name, "wide");
    assert_near(profile->runs.items->seconds, 10, 0.01);
    assert_figure(profile->runs.items->processes, 1);
    const Row *region = profile->rows.items[0], *outer = loop_numbered(profile, 1);
    assert_string_equal(region->full_name, FULL_NAME);
    assert_string_equal(region->options, OPTIONS);
    assert_int_equal(region->line, 0);
    assert_figure(region->figures->coverage, 80);
    assert_string_equal(outer->name, "Loop 1 - relax.cpp:11-19 - app [...]");
    assert_string_equal(spans_text(outer),
                        "/build/app/src/relax.cpp:11-19 /build/app/include/grid.h:4-4");
    assert_figure(outer->figures->coverage, 0);
    assert_figure(outer->figures->max_seconds, 0);
    const Row *second = loop_numbered(profile, 3), *after = loop_numbered(profile, 5);
    assert_true(second->parent == outer && second->nesting_known);
    assert_true(!after->parent && after->nesting_known);
    const Row *hot = loop_numbered(profile, 2);
    assert_figure(hot->figures->max_seconds, 7);
    assert_figure(hot->vectorization.ratio, 0);
    assert_figure(hot->vectorization.length_use, 12.5);
    assert_figure(hot->vectorization.speedup, 4);
    assert_unknown(second->vectorization.ratio);
    assert_int_equal(row_named(profile, "gomp_barrier_wait")->category, CATEGORY_OPENMP);
    return region;
}

static void check_csv_evidence(const Profile *profile)
{
    const Row *region = check_tree(profile);
    assert_int_equal(profile->rows.count, 8);
    assert_figure(profile->runs.items->seconds, 10.001);
    assert_string_equal(region->symbol, "_Z5relaxIdEvR4Gridi._omp_fn.0");
    assert_string_equal(spans_text(region),
                        "/build/app/include/grid.h:4-4 /build/app/src/relax.cpp:10-23");
    assert_string_equal(spans_text(loop_numbered(profile, 3)), "/build/app/src/relax.cpp:16-17");
    assert_figure(region->figures->mean_seconds, 8);
    assert_figure(region->figures->min_seconds, 7);
    assert_figure(row_named(profile, "unknown_function")->figures->coverage, 4.999);
    assert_int_equal(row_named(profile, "sin")->category, CATEGORY_LIBRARY);
    const ThreadTimes *times = &region->figures->thread_times;
    REQUIRE(times->count == 2);
    assert_string_equal(times->items[1].host, "n1");
    assert_true(times->items[1].process == 70 && times->items[1].thread == 71);
    assert_figure(times->items[1].seconds, 7);
}

TEST(experiment_from_any_of_its_folders)
{
    copy_experiment();
    for (const char *const *path = WORDS("xp", "xp/", "xp/RESULTS", PAGES); *path; path++) {
        check_csv_evidence(READ(*path));
        assert_string_equal(READ(*path)->rows.items[0]->name, "relax<double>(Grid&, in...");
    }
}

TEST(page_and_renamed_folder)
{
    copy_experiment();
    RUN("cp", "-R", PAGES, "kept [1]");
    for (const char *const *path = WORDS(PAGE, "kept [1]"); *path; path++) {
        const Profile *profile = READ(*path);
        assert_unknown(check_tree(profile)->figures->mean_seconds);
        assert_int_equal(profile->rows.count, 7);
        assert_string_equal(profile->runs.items->settings,
                            "Number processes: 1 OMP_NUM_THREADS: 2");
    }
}

TEST(experiment_without_its_pages)
{
    copy_experiment();
    check_csv_evidence(READ(TABLES));
    check_csv_evidence(READ(TABLES "/lprof_loops.csv"));
    RUN("rm", "-r", "xp/RESULTS");
    check_csv_evidence(READ("xp"));
}

TEST(tables_alone_leave_the_nesting_open)
{
    RUN("cp", "-R", sample("experiment/shared/lprof_npsu_run_0"), "tables");
    edit("tables/lprof_loops.csv", "relax.cpp:12-13", "grid.h:1-90,a,b.c:12-13,a,b.c:20-21");
    const Profile *profile = READ("tables");
    const Row *inner = loop_numbered(profile, 2);
    assert_string_equal(inner->name, "Loop 2 - a,b.c:12-21 - app [...]");
    assert_false(inner->nesting_known);
    assert_true(loop_numbered(profile, 5)->nesting_known);
    assert_string_equal(inner->function->name, FULL_NAME);
}

TEST(function_that_only_its_loops_name_has_their_time)
{
    RUN("cp", "-R", sample("experiment/shared/lprof_npsu_run_0"), "tables");
    edit("tables/lprof_functions.csv", "5;app;relax", "6;app;other");
    assert_figure(row_named(READ("tables"), FULL_NAME)->figures->coverage, 75);
}

TEST(one_table_under_another_name)
{
    const char *loops = read_file(sample("experiment/shared/lprof_npsu_run_0/lprof_loops.csv"));
    const Profile *profile = read_text(
        arena_printf(arena, "sep=;\n%s7;app;f;6;;Single;x;1;x;1\n", replaced(loops, "0.5", "0,5")));
    assert_figure(row_named(profile, FULL_NAME)->figures->coverage, 75);
    assert_figure(loop_numbered(profile, 5)->figures->max_seconds, 0.5);
    assert_contains(warnings_text(), "line 6: row left out: \"x\" under \"exc_time_p\"");
}

TEST(inclusive_page_is_made_exclusive)
{
    const char *page = read_file(sample("experiment/RESULTS/app_one_html/fcts_and_loops.html"));
    page = replaced(replaced(page, "Coverage Excluding", "Without"), "Exclusive", "Other");
    const Profile *profile = read_text(replaced(page, "<td>70.00</td>", "<td>72.00</td>"));
    const Row *outer = loop_numbered(profile, 1);
    assert_figure(outer->figures->coverage, 2);
    assert_unknown(outer->figures->max_seconds);
    assert_false(outer->counts_inner_loops);
    assert_figure(loop_numbered(profile, 2)->figures->max_seconds, 7);
}

TEST(thread_files_that_do_not_fit_are_dropped)
{
    copy_experiment();
    edit(TABLES "/lprof_functions_n1_70_70.csv", ";90;9;", ";90;4;");
    assert_int_equal(READ("xp")->rows.items[0]->figures->thread_times.count, 0);
}

#define OLD_HEADER "time_p;time_s;time_s_max;nb_threads;\n"

TEST(several_runs_of_version_2_15)
{
    write_file("xp/shared/lprof_npsu_run_0/lprof_functions.csv",
               "function_id;module;function_name;" OLD_HEADER "1;app;f;100;8;8;1;\n");
    write_file("xp/shared/lprof_npsu_run_1/lprof_functions.csv",
               "function_id;module;function_name;" OLD_HEADER "2;app;f;20;1;1;2;\n"
               "1;app;f;80;4;4.5;2;\n");
    write_file("xp/shared/run_1/config.lua", "x = nil\nbase_run_name = \"2T\"\n");
    const Profile *profile = READ("xp");
    assert_int_equal(profile->kind, REPORT_SCALABILITY);
    assert_string_equal(profile->runs.items[0].name, "run_0");
    assert_string_equal(profile->runs.items[1].name, "2T");
    REQUIRE(profile->rows.count == 2); // namesakes with different ids stay apart
    assert_figure(profile->rows.items[0]->figures[1].max_seconds, 4.5);
    assert_figure(profile->rows.items[1]->figures[0].coverage, 0);
}

TEST(version_2_12_names_the_wrong_file)
{
    write_file(
        PAGE,
        "<html><table><tr><th title=\"a<br>b\">Name</th><th>Module</th><th>Coverage (%)</th></tr>\n"
        "<tr id=_tr_3_1><td data-_p=binary_1>&#x25BA;main</td><td>app</td><td>90</td></tr>\n"
        "<tr id=_tr_3_1_1><td>&#x25BA;<span title=\"/s/main.c: 30-31<br>/s/k.c: 8-17<br>\">"
        "Loop 0 - main.c:30-31 - app [...]</span></td><td></td><td>0</td></tr>\n"
        "<tr id=_tr_3_1_1_1><td>&#x25CB;Loop 2 - main.c:8-12 - app</td><td></td><td>90</td></tr>\n"
        "</table></html>");
    assert_string_equal(loop_numbered(READ(PAGE), 2)->file, "k.c");

    write_file("xp/shared/lprof/lprof_loops.csv",
               "loop_id;module;function_name;source_info;" OLD_HEADER
               "2;binary;main;k.c:8-12;90;9;9.5;1;\n");
    write_file("xp/shared/hierarchy/binary_fct_1.lua",
               "__fct = { loops = { _0 = { src = \"main.c:30-31\", _2 = { src = \"main.c:8-12\",\n"
               "  src_regions = { { path = \"/s/k.c\", regions = { {8, 12}, }, }, }, }, }, }, }\n");
    const Profile *profile = READ("xp");
    const Row *loop = loop_numbered(profile, 2);
    assert_int_equal(profile->rows.count, 3);
    assert_string_equal(loop->name, "Loop 2 - main.c:8-12 - app");
    assert_string_equal(loop->file, "k.c");
    assert_string_equal(spans_text(loop), "/s/k.c:8-12");
    assert_figure(loop->figures->max_seconds, 9.5);
}

TEST(comparison)
{
    for (const char *const *name = WORDS("comparison", "comparison/functions.html"); *name;
         name++) {
        const Profile *profile = READ(sample(*name));
        assert_int_equal(profile->kind, REPORT_COMPARISON);
        assert_string_equal(profile->runs.items[1].name, "new");
        assert_figure(profile->runs.items[1].seconds, 2);
        // The small loop fits in both functions of the new run, and so is in neither.
        REQUIRE(profile->rows.count == 5);
        const Row *loop = loop_numbered(profile, 6);
        assert_string_equal(loop->name, "Loop 6 - new.c:8-9 - binary [...]");
        assert_string_equal(loop->function->name, "main._omp_fn.0");
        assert_figure(loop->figures[1].max_seconds, 1.3);
        assert_figure(loop->vectorization.ratio, 100);
        assert_false(figures_present(&loop->figures[0]));
    }
}

TEST(namesakes_of_a_comparison_are_kept_apart)
{
    const Profile *profile = READ(sample("comparison"));
    const Row *old = profile->rows.items[0], *new = profile->rows.items[profile->rows.count - 1];
    assert_string_equal(spans_text(old), "/src/old.c:10-30");
    assert_false(figures_present(&old->figures[1]));
    assert_string_equal(new->name, "main");
    assert_string_equal(spans_text(new), "/src/vec.h:2-3 /src/new.c:5-40");
    assert_figure(new->figures[1].coverage, 20);
}

TEST(damaged_parts_are_reported)
{
    copy_experiment();
    RUN("rm", PAGES "/loops_index.html");
    REQUIRE(mkfifo(PAGES "/loops_index.html", 0600) == 0);
    edit(PAGE, "<td>OMP (%): 100.00</td>", "");
    edit(PAGE, "</body></html>", "");
    write_file(TABLES "/lprof_loops.csv", "loop_id;module;function_name;time_p;\n"
                                          "2;app;f;60;\n2;app;f;61;\n");
    const Profile *profile = READ("xp");
    assert_figure(loop_numbered(profile, 2)->figures->coverage, 60);
    assert_figure(row_named(profile, "gomp_barrier_wait")->figures->coverage, 15);
    assert_contains(warnings_text(), "loops_index.html: left out: not a regular file");
    assert_contains(warnings_text(), "fcts_and_loops.html, line 14: row left out");
    assert_contains(warnings_text(), "the page is cut short");
    assert_contains(warnings_text(), "lprof_loops.csv, line 3: row left out: an earlier row");
}

TEST(regions_without_a_path_are_passed_over)
{
    copy_experiment();
    edit("xp/static_data/hierarchy/fct_app_5.json", "\"path\": \"/build/app/include/grid.h\",", "");
    assert_string_equal(spans_text(loop_numbered(READ("xp"), 1)), "/build/app/src/relax.cpp:11-19");
}

TEST(tables_of_another_experiment_are_not_mixed_in)
{
    copy_experiment();
    RUN("cp", "-R", TABLES, "xp/shared/lprof_npsu_run_1");
    assert_unknown(READ("xp")->rows.items[0]->figures->mean_seconds);
    assert_contains(warnings_text(), "the page has 1 run and the CSV files 2");
}

TEST(refusals_name_their_cause)
{
    copy_experiment();
    assert_contains(refusal_of_path("xp/static_data"), "not a MAQAO experiment");
    assert_contains(refusal_of_path(PAGES "/loops_index.html"), "give fcts_and_loops.html");
    Text deep = {.arena = arena};
    for (size_t i = 0; i <= 2 * MOST_NESTING; i++)
        text_add(&deep, "<table><tr><td>{");
    assert_contains(refusal_of_text(deep.bytes), "deeper than the limit");
    write_file("xp/static_data/hierarchy/fct_app_5.json", deep.bytes);
    assert_contains(refusal_of_path("xp"), "fct_app_5.json: loops nest deeper than the limit");
    write_file(TABLES "/lprof_loops.csv", "a;b\n1;2\n");
    assert_contains(refusal_of_path("xp"), "lprof_loops.csv, line 1: not one of LProf's tables");
    RUN("cp", "-R", PAGES, "xp/RESULTS/other_one_html");
    assert_contains(refusal_of_path("xp"), "several reports; give one: " PAGE);
}

RUN_TESTS(CASE(experiment_from_any_of_its_folders), CASE(page_and_renamed_folder),
          CASE(experiment_without_its_pages), CASE(tables_alone_leave_the_nesting_open),
          CASE(function_that_only_its_loops_name_has_their_time),
          CASE(one_table_under_another_name), CASE(inclusive_page_is_made_exclusive),
          CASE(thread_files_that_do_not_fit_are_dropped), CASE(several_runs_of_version_2_15),
          CASE(version_2_12_names_the_wrong_file), CASE(comparison),
          CASE(namesakes_of_a_comparison_are_kept_apart), CASE(damaged_parts_are_reported),
          CASE(regions_without_a_path_are_passed_over),
          CASE(tables_of_another_experiment_are_not_mixed_in), CASE(refusals_name_their_cause))
