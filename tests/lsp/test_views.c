// Diagnostics, inlay hints, hovers and the ranked list.
#include "client.h"

#include <string.h>
#include <unistd.h>

#define MARKDOWN "'capabilities': {'textDocument': {'hover': {'contentFormat': ['markdown']}}}"

static json_object *start(const char *params)
{
    project_enter();
    return server_start(WORDS("first report.txt"), params);
}

TEST(files_that_are_not_open_have_diagnostics)
{
    start("");
    await_diagnostics(TOTAL, "3:4-3:47 hotspot #2 parallel region in total: 0.71 s");
    const char *shown = diagnostics(RELAX);
    assert_contains(shown, "3:0-3:24 hotspot #1 parallel region in relax: 8.00 s");
    assert_contains(shown, "8:5-8:10 hotspot #3 function scale: 0.31 s");
    assert_contains(shown, "10:1-10:28 hot-loop ");
    server_stop();
}

TEST(diagnostics_say_what_the_command_line_says)
{
    start("");
    json_object *document = OVANNOTATE_JSON("first report.txt");
    REQUIRE(JSON_LENGTH(document, "/findings") >= 5);
    for (size_t i = 0; i < JSON_LENGTH(document, "/findings"); i++) {
        json_object *finding = json_at(document, "/findings/%zu", i);
        const char *rule = JSON_STRING(finding, "/rule"),
                   *message = JSON_STRING(finding, "/message");
        const char *tag = strstr(message, arena_printf(arena, " [%s]", rule));
        int length = (int)(tag ? (size_t)(tag - message) : strlen(message));
        assert_contains(diagnostics(JSON_STRING(finding, "/file")),
                        arena_printf(arena, " %s %.*s\n", rule, length, message));
    }
    server_stop();
}

TEST(positions_are_in_utf16_by_default)
{
    start("");
    assert_contains(diagnostics(RELAX), "4:11-4:38 hot-loop ");
    assert_string_equal(inlay_hints(RELAX), "3:24 #1 8.00 s, 80.0%\n"
                                            "4:38 7.00 s, 70.0%\n"
                                            "8:28 #3 0.31 s, 3.1%\n"
                                            "10:28 0.21 s, 2.1%\n");
    assert_null(hover(RELAX, 4, 10));
    assert_contains(hover(RELAX, 4, 11), "7.00 s");
    open_document(RELAX, relax_source);
    change_part(RELAX, 4, 5, 4, 7, "");
    assert_contains(diagnostics(RELAX), "4:9-4:36 hot-loop ");
    server_stop();
}

TEST(positions_are_in_utf8_when_offered)
{
    json_object *result = start("'capabilities': {'general': {'positionEncodings': ['utf-8']}}");
    assert_string_equal(JSON_STRING(result, "/capabilities/positionEncoding"), "utf-8");
    assert_contains(diagnostics(RELAX), "4:14-4:41 hot-loop ");
    assert_contains(inlay_hints(RELAX), "4:41 7.00 s");
    assert_null(hover(RELAX, 4, 13));
    open_document(RELAX, relax_source);
    change_part(RELAX, 4, 6, 4, 10, "");
    assert_contains(diagnostics(RELAX), "4:10-4:37 hot-loop ");
    server_stop();
}

TEST(a_byte_order_mark_and_crlf_shift_nothing)
{
    project_enter();
    static const char text[] = "void scale(int n, double *a)\r\n{\r\n}\r\n";
    write_file("marked/scale.c", arena_printf(arena, "\xEF\xBB\xBF%s", text));
    write_file("scale.txt", report_of("○scale\texec\t50\t1.00\t1.00\t8\t0\t0\n"));
    server_start(WORDS("scale.txt", "--src", "marked"), "");
    assert_contains(diagnostics("marked/scale.c"), "0:5-0:10 hotspot #1 ");
    open_document("marked/scale.c", text);
    assert_string_equal(inlay_hints("marked/scale.c"), "0:28 #1 1.00 s, 50.0%\n");
    server_stop();
}

TEST(inlay_hints_keep_to_their_range)
{
    start("");
    json_object *response = request("textDocument/inlayHint",
                                    "{'textDocument': {'uri': '%s'}, 'range': {'start': {'line': "
                                    "4, 'character': 0}, 'end': {'line': 8, 'character': 0}}}",
                                    uri_of(RELAX));
    assert_int_equal(JSON_LENGTH(response, "/result"), 1);
    assert_int_equal(JSON_INT(response, "/result/0/position/line"), 4);
    assert_string_equal(inlay_hints("first report.txt"), "");
    server_stop();
}

TEST(a_hover_has_the_extent_the_figures_and_the_hints)
{
    start(MARKDOWN);
    const char *text = hover(RELAX, 3, 10);
    assert_contains(text, "**#1 parallel region in relax, lines 4-6**: 8.00 s on the slowest of 8");
    assert_lacks(text, "```");
    assert_contains(text, "\n\n**imbalance**: ");
    assert_null(hover(RELAX, 5, 3));
    server_stop();
}

TEST(a_hover_has_a_row_for_each_run)
{
    project_enter();
    write_file("second.txt", second_report);
    server_start(WORDS("first report.txt", "second.txt"), "");
    const char *text = hover(TOTAL, 3, 10);
    assert_contains(text, " 0.71 s     0.01 s      7.0%        8\n");
    assert_contains(text, " 4.55 s     0.01 s     90.0%        8");
    assert_lacks(text, "**");
    assert_contains(hover(RELAX, 3, 0), " absent ");
    server_stop();
}

TEST(text_from_a_report_stays_text_in_a_hover)
{
    project_enter();
    // A run is named after its file, and the hint on the difference names the runs.
    static const char name[] = "![a](b) <i> *c* `d` _e_ f_g[h]";
    write_file(name, second_report);
    server_start(WORDS("first report.txt", name), MARKDOWN);
    assert_contains(hover(TOTAL, 3, 10), "![a]\\(b) \\<i> \\*c\\* \\`d\\` \\_e\\_ f_g[h]");
    server_stop();
}

TEST(a_loop_that_takes_all_of_its_hotspot_s_time_still_has_its_time)
{
    project_enter();
    write_file("inline.h", "static void twice(int n, double *a)\n{\n    while (n--)\n"
                           "        a[n] *= 2;\n}\n");
    write_file("caller.c", "#include \"inline.h\"\nvoid caller(double *a)\n{\n"
                           "    twice(9, a);\n}\n");
    write_file("inlined.txt", report_of("►caller+\texec\t50\t1\t1\t8\t0\t0\n"
                                        "○Loop 1 - inline.h:3-4 - exec\t\t50\t1\t1\t8\t0\t0\n"));
    server_start(WORDS("inlined.txt"), "");
    assert_string_equal(inlay_hints("inline.h"), "2:15 1.00 s, 50.0%\n");
    server_stop();
}

TEST(the_ranked_list_is_a_tree)
{
    start("");
    json_object *profile = json_at(request("ovannotate/hotspots", "{}"), "/result/profile");
    assert_string_equal(JSON_STRING(profile, "/reports/0"), "first report.txt");
    assert_string_equal(JSON_STRING(profile, "/runs/0/name"), "run_0");
    assert_int_equal(JSON_LENGTH(profile, "/hotspots"), 3);
    const char *heats[] = {"hottest", "hot", "warm"}, *functions[] = {"relax", "total", "scale"};
    for (int i = 0; i < 3; i++) {
        assert_int_equal(JSON_INT(profile, "/hotspots/%d/rank", i), i + 1);
        assert_string_equal(JSON_STRING(profile, "/hotspots/%d/heat", i), heats[i]);
        assert_string_equal(JSON_STRING(profile, "/hotspots/%d/function", i), functions[i]);
    }
    assert_string_equal(JSON_STRING(profile, "/hotspots/1/location/uri"), uri_of(TOTAL));
    assert_int_equal(JSON_INT(profile, "/hotspots/0/loops/0/location/range/start/character"), 11);
    assert_string_equal(JSON_STRING(profile, "/hotspots/0/hints/0/rule"), "imbalance");
    assert_contains(JSON_STRING(profile, "/unplaced/0"), "elsewhere (0.21 s");
    server_stop();
}

TEST(the_ranked_list_is_also_workspace_symbols)
{
    start("");
    json_object *all = request("workspace/symbol", "{'query': '#'}");
    assert_int_equal(JSON_LENGTH(all, "/result"), 3);
    assert_contains(JSON_STRING(all, "/result/1/name"), "#2 parallel region in total");
    assert_string_equal(JSON_STRING(all, "/result/1/location/uri"), uri_of(TOTAL));
    assert_int_equal(JSON_LENGTH(request("workspace/symbol", "{'query': '#3'}"), "/result"), 1);
    assert_int_equal(JSON_LENGTH(request("workspace/symbol", "{'query': 'relax'}"), "/result"), 0);
    server_stop();
}

TEST(a_file_goes_by_the_name_that_the_client_uses)
{
    project_enter();
    REQUIRE(symlink(".", "link") == 0);
    server_start(WORDS("first report.txt"),
                 arena_printf(arena, "'workspaceFolders': [{'uri': '%s'}]", uri_of("link")));
    assert_contains(diagnostics("link/" RELAX), "#1 ");
    assert_string_equal(diagnostics(RELAX), "");
    open_document(RELAX, relax_source);
    assert_contains(diagnostics(RELAX), "#1 ");
    assert_string_equal(diagnostics("link/" RELAX), "");
    server_stop();
}

RUN_TESTS(CASE(files_that_are_not_open_have_diagnostics),
          CASE(diagnostics_say_what_the_command_line_says), CASE(positions_are_in_utf16_by_default),
          CASE(positions_are_in_utf8_when_offered), CASE(a_byte_order_mark_and_crlf_shift_nothing),
          CASE(inlay_hints_keep_to_their_range),
          CASE(a_hover_has_the_extent_the_figures_and_the_hints),
          CASE(a_hover_has_a_row_for_each_run), CASE(text_from_a_report_stays_text_in_a_hover),
          CASE(a_loop_that_takes_all_of_its_hotspot_s_time_still_has_its_time),
          CASE(the_ranked_list_is_a_tree), CASE(the_ranked_list_is_also_workspace_symbols),
          CASE(a_file_goes_by_the_name_that_the_client_uses))
