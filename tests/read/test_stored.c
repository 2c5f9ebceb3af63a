// An earlier hotspots.json as a report.
#include "reports.h"

#include <string.h>

static const char *describe(const Profile *profile, const Row *row)
{
    Text text = {.arena = arena};
    text_addf(&text, "%s|%s|%s|%s|%d|%s|%zu|%s", row->name, row->full_name,
              row->symbol ? row->symbol : "", row->module, row->category,
              row->options ? row->options : "", row->report, spans_text(row));
    if (row->kind == ROW_LOOP)
        text_addf(&text, "|%ld %s:%u-%u %d%d%d%d in %s of %s|%g %g %g", row->loop_id,
                  row->file ? row->file : "", row->first_line, row->last_line, row->scattered,
                  row->has_children, row->nesting_known, row->counts_inner_loops,
                  row->parent ? row->parent->name : "", row->function->name,
                  row->vectorization.ratio, row->vectorization.length_use,
                  row->vectorization.speedup);
    for (size_t run = 0; run < profile->runs.count; run++) {
        const Figures *f = row_figures(profile, row, run);
        text_addf(&text, "|%g %g %g %g %g %g %g %g %g %g", f->coverage, f->max_seconds,
                  f->wall_seconds, f->mean_seconds, f->min_seconds, f->threads,
                  f->deviation_seconds, f->deviation_coverage, f->gflops, f->efficiency);
    }
    return text_string(&text);
}

static const char *corpus(const char *path)
{
    return project_path(arena_printf(arena, "corpora/%s", path));
}

static void check_round_trip(const char *other_report)
{
    const char *report = corpus("sparse/report.txt");
    write_file("stored.json", RUN(ovannotate_path(), report, other_report, "--src",
                                  corpus("sparse/src"), "--all", "--format", "json"));
    const Profile *original = READ(report, other_report), *stored = READ("stored.json");
    REQUIRE(stored->rows.count == original->rows.count && stored->reports.count == 2);
    REQUIRE(stored->runs.count == original->runs.count);
    assert_int_equal(stored->reports.items[1].kind, original->reports.items[1].kind);
    assert_false(stored->reports.items[1].partial);
    for (size_t i = 0; i < stored->runs.count; i++) {
        const Run *run = &stored->runs.items[i], *wanted = &original->runs.items[i];
        assert_string_equal(run->name, wanted->name);
        assert_true(same_string(run->settings, wanted->settings));
        assert_near(run->seconds, wanted->seconds, 0.005);
    }
    for (size_t i = 0; i < stored->rows.count; i++)
        assert_string_equal(describe(stored, stored->rows.items[i]),
                            describe(original, original->rows.items[i]));
}

TEST(every_layout_survives_a_round_trip)
{
    check_round_trip(sample("experiment"));
    check_round_trip(sample("comparison"));
    check_round_trip(corpus("reports/amg.txt"));
    check_round_trip(corpus("reports/cloverleaf-scaling.txt"));
}

TEST(stored_report_ranks_like_the_original)
{
    const char *source = corpus("sparse/src");
    write_file("stored.json", RUN(ovannotate_path(), corpus("sparse/report.txt"), "--src", source,
                                  "--top", "2", "--format", "json"));
    assert_true(READ("stored.json")->reports.items->partial);
    json_object *first = parse_json(read_file("stored.json"));
    json_object *again = OVANNOTATE_JSON("stored.json", "--src", source, "--top", "2");
    REQUIRE(JSON_LENGTH(again, "/sites") == JSON_LENGTH(first, "/sites"));
    for (size_t i = 0; i < JSON_LENGTH(first, "/sites"); i++)
        for (const char *const *key = WORDS("path", "line", "seconds", "percent"); *key; key++)
            assert_string_equal(JSON_STRING(again, "/sites/%zu/%s", i, *key),
                                JSON_STRING(first, "/sites/%zu/%s", i, *key));
}

TEST(format_1_stays_readable)
{
    const Profile *profile = READ(sample("format-1.json"));
    REQUIRE(profile->reports.count == 2 && profile->rows.count == 10);
    assert_int_equal(profile->kind, REPORT_COMPARISON);
    assert_true(profile->reports.items->partial);
    assert_string_equal(profile->runs.items[1].name, "after");
    assert_figure(profile->runs.items[1].seconds, 5);

    const Row *region = profile->rows.items[0];
    assert_string_equal(region->symbol, "_Z5relaxIdEvR4Gridi._omp_fn.0");
    assert_contains(region->options, "-march=native");
    assert_figure(region->figures->mean_seconds, 8);
    assert_string_equal(region->stored->kind, "region");
    assert_string_equal(region->stored->header, "#pragmaompparallel");

    const Row *hidden = loop_numbered(profile, 5);
    assert_string_equal(hidden->stored->path, "relax.cpp");
    assert_string_equal(hidden->stored->function, "relax");
    assert_true(hidden->stored->ordinal == 1 && hidden->stored->line == 21);
    assert_ptr_equal(loop_numbered(profile, 3)->parent, loop_numbered(profile, 1));
    assert_figure(loop_numbered(profile, 2)->vectorization.speedup, 4);
    assert_figure(row_figures(profile, loop_numbered(profile, 9), 1)->max_seconds, 4.5);
    assert_null(row_named(profile, "gomp_barrier_wait")->stored);
}

TEST(loop_whose_children_were_not_stored_is_not_innermost)
{
    const char *stored = replaced(read_file(sample("format-1.json")), "\"loop_id\":5,",
                                  "\"loop_id\":5,\"has_children\":true,");
    const Row *loop = loop_numbered(read_text(stored), 5);
    assert_true(!loop->has_children && !loop->nesting_known);
}

TEST(refusals_name_their_cause)
{
    const char *stored = read_file(sample("format-1.json"));
    assert_contains(refusal_of_text(replaced(stored, "\"format\": 1", "\"format\": 2")),
                    "a newer ovannotate wrote this file in format 2");
    assert_contains(refusal_of_text("{\"name\": \"app\"}"), "not a hotspots.json");
    assert_contains(refusal_of_text("{\"format\": 1,\n\"sites\": [\n"), "line 3: not valid JSON");
    assert_contains(refusal_of_text(arena_printf(arena, "%s%s", stored, stored)),
                    "text after its end");
    assert_contains(refusal_of_text(replaced(stored, "\"index\"", "\"place\"")),
                    "a row lacks its index");
    assert_contains(refusal_of_text(replaced(stored, "\"function\"", "\"owner\"")),
                    "lacks its function or parent");
}

TEST(a_site_reads_back_with_the_time_that_was_stored)
{
    write_file("k.c", "void f(int n, double *a)\n{\nfor (int i = 0; i < n; i++)\na[i] = i;\n}\n");
    write_file("report.txt", "Name\tModule\tCoverage (%)\tMax Time Over Threads (s)\tNb Threads\n"
                             "►f\texec\t100\t10\t8\n○Loop 1 - k.c:3-4 - exec\t\t90\t9\t8\n"
                             "○Loop 2 - k.c:3-4 - exec\t\t0.00\t0.01\t1\n");
    json_object *root = OVANNOTATE_JSON("report.txt", "--no-hints");
    assert_near(JSON_NUMBER(root, "/sites/1/seconds"), 9.01, 0.001);
    // Without its smallest row, as the first release stored such a site.
    json_object_array_del_idx(json_at(root, "/sites/1/rows"), 1, 1);
    json_object_object_add(root, "complete", json_object_new_boolean(false));
    write_file("stored.json", json_object_to_json_string(root));
    assert_near(JSON_NUMBER(OVANNOTATE_JSON("stored.json"), "/sites/1/seconds"), 9.01, 0.001);
}

RUN_TESTS(CASE(a_site_reads_back_with_the_time_that_was_stored),
          CASE(every_layout_survives_a_round_trip), CASE(stored_report_ranks_like_the_original),
          CASE(format_1_stays_readable), CASE(loop_whose_children_were_not_stored_is_not_innermost),
          CASE(refusals_name_their_cause))
