// What each review service requires, beyond its schema.
#include "fixture.h"
#include "ovannotate/output/escape.h"

#include <string.h>

static const char odd_path[] = "my src/a,b:c%.c";

// In a repository whose root is the scratch folder.
static Fixture *sample(const char *source, unsigned moved, double seconds)
{
    write_file(".git/HEAD", "ref: refs/heads/main\n");
    Fixture *fixture = fixture_open();
    SourceFile *file = fixture_file(fixture, odd_path, source);
    Site *region = fixture_site(fixture, file, 3 + moved, NULL, seconds);
    Site *loop = fixture_site(fixture, file, 6 + moved, region, seconds / 2);
    fixture_site(fixture, file, 11 + moved, NULL, 2);
    fixture_hint(&region->hints, "imbalance", "sim::f{0} is 24% [late](http://x) <b>|@you",
                 "even *it* out", 4);
    fixture_hint(&loop->hints, "vector-gather", "u is gathered", "even *it* out", 0)->at =
        (Position){0, 7 + moved, 21};
    Hint *finding = fixture_hint(&fixture->hotspots.hints, "runtime-wait", "threads wait", NULL, 0);
    ARRAY_PUSH(arena, &finding->sites, region);
    return fixture;
}

static Fixture *usual_sample(void)
{
    return sample(relax_source, 0, 40);
}

static void check_text(json_object *object, const char *pointer, size_t most)
{
    assert_in_range(strlen(JSON_STRING(object, "%s", pointer)), 1, most);
}

TEST(sarif_has_what_github_requires)
{
    json_object *root = parse_json(fixture_write(usual_sample(), "sarif"));
    assert_string_equal(JSON_STRING(root, "/version"), "2.1.0");
    check_text(root, "/$schema", 200);
    json_object *run = json_at(root, "/runs/0");
    assert_string_equal(JSON_STRING(run, "/tool/driver/name"), "ovannotate");
    assert_string_equal(JSON_STRING(run, "/columnKind"), "utf16CodeUnits");
    Strings rules = {0};
    for (size_t i = 0; i < JSON_LENGTH(run, "/tool/driver/rules"); i++) {
        json_object *rule = json_at(run, "/tool/driver/rules/%zu", i);
        check_text(rule, "/shortDescription/text", 1024);
        check_text(rule, "/fullDescription/text", 1024);
        check_text(rule, "/help/text", 10000);
        ARRAY_PUSH(arena, &rules, JSON_STRING(rule, "/id"));
    }
    assert_int_equal(JSON_LENGTH(run, "/results"), 6);
    for (size_t i = 0; i < 6; i++) {
        json_object *result = json_at(run, "/results/%zu", i);
        assert_true(strings_contain(&rules, JSON_STRING(result, "/ruleId")));
        check_text(result, "/message/text", 4096);
        check_text(result, "/partialFingerprints/ovannotateSite~1v1", 16);
        json_object *place = json_at(result, "/locations/0/physicalLocation");
        assert_string_equal(JSON_STRING(place, "/artifactLocation/uri"),
                            "src/my%20src/a%2Cb%3Ac%25.c");
        assert_int_equal(JSON_INT(place, "/region/startLine"), JSON_INT(place, "/region/endLine"));
        assert_true(JSON_INT(place, "/region/startColumn") < JSON_INT(place, "/region/endColumn"));
    }
}

TEST(sarif_escapes_messages_and_counts_utf16)
{
    json_object *results =
        json_at(parse_json(fixture_write(usual_sample(), "sarif")), "/runs/0/results");
    assert_string_equal(JSON_STRING(results, "/0/level"), "warning");
    assert_int_equal(JSON_INT(results, "/0/locations/0/physicalLocation/contextRegion/endLine"), 8);
    assert_contains(JSON_STRING(results, "/1/message/text"), "f{{0}} is 24% [late] (http");
    assert_int_equal(JSON_INT(results, "/2/locations/0/physicalLocation/region/startColumn"), 12);
    assert_contains(JSON_STRING(results, "/3/message/text"), "even *it* out");
    assert_contains(JSON_STRING(results, "/4/message/text"), "[hotspot 1](1)");
    assert_int_equal(JSON_INT(results, "/4/relatedLocations/0/id"), 1);
    assert_string_equal(JSON_STRING(results, "/5/level"), "note");
}

TEST(sarif_makes_no_link_of_a_fix_s_title)
{
    Fixture *fixture = usual_sample();
    Site *region = fixture->hotspots.sites.items[0];
    Fix fix = {"Multiply by the reciprocal of d[k](T{0})", .file = region->file};
    ARRAY_PUSH(arena, &fix.edits, (Edit){region->header, ""});
    region->hints.items[0]->fix = &fix;
    json_object *root = parse_json(fixture_write(fixture, "sarif"));
    assert_string_equal(JSON_STRING(root, "/runs/0/results/1/fixes/0/description/text"),
                        "Multiply by the reciprocal of d[k] (T{{0}})");
}

TEST(sarif_keeps_the_hottest_five_thousand)
{
    Fixture *fixture = fixture_open();
    fixture_many(fixture, 2503);
    json_object *run = json_at(parse_json(fixture_write(fixture, "sarif")), "/runs/0");
    assert_int_equal(JSON_LENGTH(run, "/results"), 5000);
    assert_contains(JSON_STRING(run, "/results/4998/message/text"), "#2500 ");
    assert_contains(JSON_STRING(run, "/invocations/0/toolExecutionNotifications/0/message/text"),
                    "Left out the 6 coolest");
}

TEST(github_escapes_properties_and_messages)
{
    Strings lines = lines_of(fixture_write(usual_sample(), "github"));
    assert_int_equal(lines.count, 4);
    assert_true(starts_with(
        lines.items[0],
        "::warning file=src/my "
        "src/a%2Cb%3Ac%25.c,line=3,endLine=3,col=1,endColumn=25,title=Hotspot #1::#1 "));
    assert_contains(lines.items[0], "%0Aimbalance: sim::f{0} is 24%25 ");
    assert_contains(lines.items[2], ",title=Whole run%3A runtime-wait::");
    assert_true(starts_with(lines.items[3], "::notice "));
    assert_contains(lines.items[3], "%0Avector-gather at line 7: u is gathered; even *it* out");
}

TEST(github_gets_ten_of_a_level_and_short_messages)
{
    Fixture *fixture = fixture_open();
    fixture_many(fixture, 13);
    Text long_text = {.arena = arena};
    for (int i = 0; i < 3000; i++)
        text_add(&long_text, "\xE2\x82\xAC");
    fixture_hint(&fixture->hotspots.ranked.items[0]->hints, "serial", text_string(&long_text), NULL,
                 0);
    const char *text = fixture_write(fixture, "github");
    assert_int_equal(count_of(text, "::warning "), 10);
    assert_int_equal(count_of(text, "::notice "), 10);
    assert_contains(text, "Hotspot #10:");
    assert_contains(text, "Hot loop of #9:");
    assert_contains(text, "Left out 3 cooler hotspots and 4 cooler loops");
    const char *first = strstr(lines_of(text).items[0], "::#1");
    assert_in_range(strlen(first), 3900, 4096);
    assert_true(ends_with(first, "\xE2\x82\xAC..."));
}

TEST(gitlab_items_have_their_six_fields)
{
    json_object *items = parse_json(fixture_write(usual_sample(), "gitlab"));
    assert_int_equal(json_object_array_length(items), 6);
    assert_true(starts_with(JSON_STRING(items, "/0/description"), "#1 parallel"));
    assert_string_equal(JSON_STRING(items, "/0/check_name"), "hotspot");
    assert_string_equal(JSON_STRING(items, "/0/severity"), "critical");
    assert_string_equal(JSON_STRING(items, "/0/location/path"), "src/my src/a,b:c%.c");
    assert_int_equal(JSON_INT(items, "/3/location/lines/begin"), 7);
    assert_string_equal(JSON_STRING(items, "/5/severity"), "minor");
    assert_int_equal(json_object_array_length(parse_json(fixture_write(fixture_open(), "gitlab"))),
                     0);
}

TEST(rdjson_counts_bytes)
{
    json_object *root = parse_json(fixture_write(usual_sample(), "rdjson"));
    assert_string_equal(JSON_STRING(root, "/source/name"), "ovannotate");
    json_object *loop = json_at(root, "/diagnostics/2");
    assert_string_equal(JSON_STRING(loop, "/code/value"), "hot-loop");
    assert_string_equal(JSON_STRING(loop, "/severity"), "WARNING");
    assert_string_equal(JSON_STRING(loop, "/location/path"), "src/my src/a,b:c%.c");
    assert_int_equal(JSON_INT(loop, "/location/range/start/column"), 15);
    assert_int_equal(JSON_INT(loop, "/location/range/end/column"), 42);
    assert_string_equal(JSON_STRING(root, "/diagnostics/5/severity"), "INFO");
}

TEST(reviews_and_editors_escape_the_same_links)
{
    for (MarkdownReader reader = MARKDOWN_REVIEW; reader <= MARKDOWN_EDITOR; reader++)
        assert_string_equal(markdown_escape(arena, "WWW.x http://y run:/z", reader),
                            "WWW\\.x http\\://y run:/z");
}

TEST(under_diff_everything_is_on_a_changed_line)
{
    Fixture *fixture = usual_sample();
    fixture->options.output.only_touched = true;
    Site **sites = fixture->hotspots.sites.items;
    sites[2]->shown = false;
    sites[0]->changed = sites[1]->header;
    fixture_hint(&fixture->hotspots.hints, "scaling", "about other code", NULL, 0);
    json_object *items = parse_json(fixture_write(fixture, "gitlab"));
    assert_int_equal(json_object_array_length(items), 5);
    for (int i = 0; i < 5; i++)
        assert_int_equal(JSON_INT(items, "/%d/location/lines/begin", i), 6);

    sites[0]->shown = sites[1]->shown = false;
    assert_string_equal(fixture_write(fixture, "github"), "");
    const char *summary = fixture_write(fixture, "markdown");
    assert_contains(summary, "This change touches no hotspot.");
    assert_lacks(summary, "threads wait");
}

// Fails if two are the same.
static Strings fingerprints(Fixture *fixture)
{
    json_object *items = parse_json(fixture_write(fixture, "gitlab"));
    Strings list = {0};
    for (size_t i = 0; i < json_object_array_length(items); i++) {
        const char *fingerprint = JSON_STRING(items, "/%zu/fingerprint", i);
        assert_false(strings_contain(&list, fingerprint));
        ARRAY_PUSH(arena, &list, fingerprint);
    }
    return list;
}

TEST(fingerprints_outlast_timings_and_moved_lines)
{
    Strings before = fingerprints(usual_sample());
    Strings after =
        fingerprints(sample(arena_printf(arena, "int added;\n\n%s", relax_source), 2, 7));
    assert_string_equal(join_strings(arena, &after, " "), join_strings(arena, &before, " "));
}

// Two loops with one header, and the first of them inlined into another function too.
static Strings twin_fingerprints(bool swapped)
{
    Fixture *fixture = fixture_open();
    SourceFile *file = fixture_file(
        fixture, "twins.c",
        "void f(int n)\n{\n while (n) n--;\n while (n) n--;\n}\nvoid g(void) { f(9); }\n");
    Site *function = fixture_site(fixture, file, 1, NULL, 30);
    fixture_site(fixture, file, swapped ? 4 : 3, function, 20);
    fixture_site(fixture, file, swapped ? 3 : 4, function, 10);
    fixture_site(fixture, file, 3, fixture_site(fixture, file, 6, NULL, 9), 5);
    Site *twin = fixture_site(fixture, file, 1, NULL, 3);
    fixture_hint(&twin->hints, "serial", "once", NULL, 0);
    fixture_hint(&twin->hints, "serial", "twice", NULL, 0);
    return fingerprints(fixture);
}

TEST(fingerprints_tell_twins_apart_whichever_is_hotter)
{
    Strings first = twin_fingerprints(false), second = twin_fingerprints(true);
    REQUIRE(first.count == 8 && second.count == 8);
    assert_string_equal(first.items[1], second.items[2]);
    assert_string_equal(first.items[2], second.items[1]);
    assert_string_equal(first.items[4], second.items[4]);
}

TEST(markdown_keeps_text_as_text)
{
    const char *text = fixture_write(usual_sample(), "markdown");
    assert_contains(text, "| src/my src/a,b:c%.c:3 | 40.00 s | 40.0% | 36.0% | in brief, "
                          "imbalance, could save 4.00 s |\n");
    assert_contains(
        text,
        "24% \\[late\\](http\\://x) \\<b\\>\\|@&#8288;you; even \\*it\\* out; could save 4.00 s\n");
    assert_int_equal(count_of(text, "advice as in #&#8288;1: even "), 1);
    assert_contains(text, "- **Whole run**, `runtime-wait`: threads wait (see #&#8288;1)\n");
}

TEST(markdown_fits_in_a_comment)
{
    Fixture *fixture = fixture_open();
    fixture_many(fixture, 1000);
    ARRAY_EACH (site, &fixture->hotspots.sites)
        fixture_hint(&(*site)->hints, "serial", "a long enough piece of evidence", NULL, 0);
    const char *text = fixture_write(fixture, "markdown");
    assert_in_range(strlen(text), 40000, 65536);
    assert_contains(text, "| **1** |");
    assert_int_equal(count_of(text, " more, to fit in a comment."), 2);
}

TEST(a_region_placed_at_a_loop_is_one_row)
{
    Fixture *fixture = fixture_open();
    const SourceFile *file = fixture_file(fixture, "relax.c", relax_source);
    Site *region = fixture_site(fixture, file, 13, NULL, 40);
    region->inferred = true;
    fixture_site(fixture, file, 13, region, 40);
    assert_int_equal(count_of(fixture_write(fixture, "markdown"), "relax.c:13 |"), 1);
}

RUN_TESTS(CASE(a_region_placed_at_a_loop_is_one_row), CASE(sarif_has_what_github_requires),
          CASE(sarif_escapes_messages_and_counts_utf16), CASE(sarif_makes_no_link_of_a_fix_s_title),
          CASE(sarif_keeps_the_hottest_five_thousand), CASE(github_escapes_properties_and_messages),
          CASE(github_gets_ten_of_a_level_and_short_messages),
          CASE(gitlab_items_have_their_six_fields), CASE(rdjson_counts_bytes),
          CASE(reviews_and_editors_escape_the_same_links),
          CASE(under_diff_everything_is_on_a_changed_line),
          CASE(fingerprints_outlast_timings_and_moved_lines),
          CASE(fingerprints_tell_twins_apart_whichever_is_hotter),
          CASE(markdown_keeps_text_as_text), CASE(markdown_fits_in_a_comment))
