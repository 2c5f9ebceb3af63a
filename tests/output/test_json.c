// --format json, from a report to the document.
#include "fixture.h"

#include <math.h>

static void write_inputs(void)
{
    write_file("src/relax.c", relax_source);
    write_file("report.txt",
               "Name\tModule\tCoverage run_0 (%)\tMax Time Over Threads run_0 (s)\tTime w.r.t. "
               "Wall Time run_0 (s)\tNb Threads run_0\tCompilation Options\n"
               "\xE2\x96\xBArelax._omp_fn.0+\texec\t80.3\t8.3\t8.03\t8\tGNU C17 -O3\n"
               "\xE2\x96\xBALoop 1 - relax.c:4-7 - exec+\t\t80.1\t8.1\t8.01\t8\t\n"
               "\xE2\x97\x8BLoop 2 - relax.c:6-7 - exec\t\t0.2\t0.02\t0.02\t8\t\n"
               "\xE2\x97\x8B__kmp_yield\tlibomp.so\t19.4\t2\t1.94\t8\t\n"
               "\xE2\x97\x8Bsetup\texec\t0.3\t0.03\t0.03\t8\tGNU C17 -O3\n");
}

static const char *printed(json_object *value)
{
    Text text = {.arena = arena};
    json_print(&text, value);
    return arena_strndup(arena, text.bytes, text.length - 1);
}

TEST(values_are_rounded_valid_and_null_when_missing)
{
    assert_string_equal(printed(json_number(0.1 + 0.2, 6)), "0.3");
    assert_string_equal(printed(json_number(7.7412, 2)), "7.74");
    assert_string_equal(printed(json_number(0.003141, 2)), "0.0031");
    assert_string_equal(printed(json_number(1200, 2)), "1200");
    assert_string_equal(printed(json_number(-1e-15, 2)), "0");
    assert_true(starts_with(printed(json_number(-1e308, 2)), "-1000"));
    assert_string_equal(printed(json_number(NAN, 2)), "null");
    assert_string_equal(printed(json_freeze(json_string("a/\xFF\"\n"))),
                        "\"a/\xEF\xBF\xBD\\\"\\n\"");
}

TEST(sites_have_the_promised_fields)
{
    write_inputs();
    json_object *root = OVANNOTATE_JSON("report.txt", "--src", "src");
    assert_int_equal(JSON_INT(root, "/format"), 1);
    assert_string_equal(JSON_STRING(root, "/runs/0/name"), "run_0");
    assert_near(JSON_NUMBER(root, "/runs/0/accounting/openmp"), 19.4, 0);
    assert_int_equal(JSON_LENGTH(root, "/sites"), 2);
    json_object *region = json_at(root, "/sites/0");
    assert_null(json_at(region, "/parent"));
    assert_string_equal(JSON_STRING(region, "/kind"), "region");
    assert_string_equal(JSON_STRING(region, "/root"), "src");
    assert_string_equal(JSON_STRING(region, "/path"), "relax.c");
    assert_string_equal(JSON_STRING(region, "/function"), "relax");
    assert_string_equal(JSON_STRING(region, "/confidence"), "exact");
    assert_int_equal(JSON_INT(region, "/line"), 3);
    assert_int_equal(JSON_INT(region, "/end_line"), 8);
    assert_int_equal(JSON_INT(region, "/end_column"), 6);
    assert_near(JSON_NUMBER(region, "/seconds"), 8.3, 0);
    assert_near(JSON_NUMBER(region, "/runs/run_0/percent"), 80.3, 0);
    assert_null(json_at(region, "/runs/run_0/gflops"));
    assert_string_equal(JSON_STRING(region, "/rows/0/report"), "report.txt");
    assert_int_equal(JSON_INT(region, "/rows/0/line"), 2);
    assert_int_equal(JSON_INT(root, "/sites/1/parent"), JSON_INT(region, "/id"));
    assert_int_equal(JSON_INT(root, "/sites/1/rows/0/loop_id"), 1);
    assert_string_equal(JSON_STRING(root, "/unplaced/0/reason"), "runtime");
}

TEST(a_baseline_has_what_its_figures_add_up_from_and_no_more)
{
    write_inputs();
    const char *text = RUN(ovannotate_path(), "report.txt", "--src", "src", "--format", "json");
    json_object *root = parse_json(text);
    assert_false(json_object_get_boolean(json_at(root, "/complete")));
    assert_int_equal(JSON_LENGTH(root, "/hidden"), 1);
    assert_int_equal(JSON_INT(root, "/hidden/0/line"), 6);
    assert_int_equal(JSON_INT(root, "/hidden/0/rows/0/parent"),
                     JSON_INT(root, "/sites/1/rows/0/index"));
    assert_lacks(text, "setup");
    assert_lacks(text, path_resolve(arena, "."));
}

TEST(all_has_each_row_and_each_command_once)
{
    write_inputs();
    const char *text = RUN(ovannotate_path(), "report.txt", "--src", "src", "--format", "json",
                           "--all", "--no-hints");
    for (int i = 0; i < 5; i++)
        assert_int_equal(count_of(text, arena_printf(arena, "{\"index\":%d,", i)), 1);
    assert_int_equal(count_of(text, "GNU C17 -O3"), 1);
    assert_true(json_object_get_boolean(json_at(parse_json(text), "/complete")));
    assert_int_equal(JSON_LENGTH(parse_json(text), "/hidden"), 0);
}

TEST(hints_have_positions_and_findings_their_sites)
{
    Fixture *fixture = fixture_open();
    fixture_many(fixture, 2);
    Site **sites = fixture->hotspots.sites.items;
    Hint *finding =
        fixture_hint(&fixture->hotspots.hints, "scaling", "both stop", "use fewer", 1.234);
    ARRAY_PUSH(arena, &finding->sites, sites[2]);
    ARRAY_PUSH(arena, &finding->sites, sites[3]);
    sites[3]->shown = false;
    fixture_hint(&sites[2]->hints, "scaling", "it stops", NULL, 0)->finding = finding;
    fixture_hint(&sites[1]->hints, "vector-exit", "it breaks", NULL, 0)->at = (Position){0, 3, 15};

    json_object *root = parse_json(fixture_write(fixture, "json"));
    assert_string_equal(JSON_STRING(root, "/hints/0/message"), "both stop; use fewer");
    assert_near(JSON_NUMBER(root, "/hints/0/gain_seconds"), 1.23, 0);
    assert_int_equal(JSON_LENGTH(root, "/hints/0/sites"), 1);
    assert_int_equal(JSON_INT(root, "/hints/0/sites/0"), 2);
    assert_string_equal(JSON_STRING(root, "/sites/2/hints/0/finding"), "0");
    assert_int_equal(JSON_INT(root, "/sites/2/hints/0/line"), 5);
    assert_null(json_at(root, "/sites/2/hints/0/gain_seconds"));
    assert_int_equal(JSON_INT(root, "/sites/1/hints/0/column"), 15);
    assert_string_equal(JSON_STRING(root, "/findings/3/kind"), "whole-run");
    assert_string_equal(JSON_STRING(root, "/findings/3/file"), "src/many.c");
}

RUN_TESTS(CASE(values_are_rounded_valid_and_null_when_missing),
          CASE(sites_have_the_promised_fields),
          CASE(a_baseline_has_what_its_figures_add_up_from_and_no_more),
          CASE(all_has_each_row_and_each_command_once),
          CASE(hints_have_positions_and_findings_their_sites))
