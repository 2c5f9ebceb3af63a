// Marks while the user edits, saves and closes files.
#include "client.h"

#define REGION_AT(line) line ":0-" line ":24 hotspot #1 "

static const char *moved_down(void)
{
    return arena_printf(arena, "// Two\n// more.\n%s", relax_source);
}

static void start(void)
{
    project_enter();
    server_start(WORDS("first report.txt"),
                 "'capabilities': {'experimental': {'ovannotateHotspots': true}}");
    open_document(RELAX, relax_source);
    assert_contains(diagnostics(RELAX), REGION_AT("3"));
}

TEST(marks_follow_changes_of_a_part_and_of_the_whole)
{
    start();
    change_part(RELAX, 0, 0, 0, 0, "\n");
    await_diagnostics(RELAX, REGION_AT("4"));
    change_whole(RELAX, moved_down());
    assert_contains(diagnostics(RELAX), REGION_AT("5"));
    assert_lacks(diagnostics(RELAX), "edit");
    assert_contains(hover(RELAX, 5, 0), "lines 6-8");
    assert_null(hover(RELAX, 3, 0));
    assert_int_equal(JSON_INT(take_last("textDocument/publishDiagnostics"), "/params/version"), 3);
    assert_int_equal(JSON_INT(take_last("ovannotate/hotspotsChanged"),
                              "/params/profile/hotspots/0/location/range/start/line"),
                     5);
    server_stop();
}

TEST(an_edited_loop_says_so_everywhere)
{
    start();
    change_part(RELAX, 5, 7, 5, 8, "-");
    assert_contains(diagnostics(RELAX), "3:0-3:24 hotspot (before your edit) #1 ");
    assert_contains(diagnostics(RELAX), "8:5-8:10 hotspot #3 ");
    assert_contains(inlay_hints(RELAX), "4:38 7.00 s, 70.0% before your edit\n");
    assert_contains(hover(RELAX, 3, 0), "from before your edit");
    assert_contains(JSON_STRING(request("workspace/symbol", "{'query': ''}"), "/result/0/name"),
                    "(before your edit)");
    assert_string_equal(
        JSON_STRING(take_last("ovannotate/hotspotsChanged"), "/params/profile/hotspots/0/state"),
        "edited");
    change_part(RELAX, 5, 7, 5, 8, "+");
    assert_lacks(diagnostics(RELAX), "edit");
    server_stop();
}

TEST(a_deleted_region_loses_its_marks_but_not_its_rank)
{
    start();
    change_part(RELAX, 3, 0, 6, 0, "");
    assert_lacks(diagnostics(RELAX), "#1 ");
    assert_string_equal(inlay_hints(RELAX), "5:28 #3 0.31 s, 3.1%\n7:28 0.21 s, 2.1%\n");
    json_object *first =
        json_at(take_last("ovannotate/hotspotsChanged"), "/params/profile/hotspots/0");
    assert_string_equal(JSON_STRING(first, "/state"), "gone");
    assert_null(json_at(first, "/location"));
    change_whole(RELAX, "");
    assert_string_equal(diagnostics(RELAX), "");
    server_stop();
}

TEST(closing_without_saving_brings_the_marks_back)
{
    start();
    change_whole(RELAX, moved_down());
    close_document(RELAX);
    assert_contains(diagnostics(RELAX), REGION_AT("3"));
    server_stop();
}

TEST(saved_edits_outlast_closing_and_new_settings)
{
    start();
    change_whole(RELAX, moved_down());
    write_file(RELAX, moved_down());
    close_document(RELAX);
    assert_contains(diagnostics(RELAX), REGION_AT("5"));
    notify("workspace/didChangeConfiguration", "{'settings': {'arguments': ['--top=1']}}");
    assert_string_equal(inlay_hints(RELAX), "5:24 #1 8.00 s, 80.0%\n6:38 7.00 s, 70.0%\n");
    server_stop();
}

TEST(marks_follow_another_program_s_edit)
{
    start();
    close_document(RELAX);
    assert_contains(diagnostics(RELAX), REGION_AT("3"));
    write_file(RELAX, moved_down());
    await_diagnostics(RELAX, REGION_AT("5"));
    server_stop();
}

TEST(a_new_report_is_carried_to_unsaved_text)
{
    project_enter();
    write_file("report.txt", second_report);
    server_start(WORDS("report.txt"), "");
    open_document(RELAX, relax_source);
    change_part(RELAX, 0, 0, 0, 0, "\n");
    change_part(RELAX, 12, 10, 12, 11, "3");
    assert_string_equal(diagnostics(RELAX), "");
    write_file("report.txt", first_report);
    await_diagnostics(RELAX, REGION_AT("4"));
    assert_contains(diagnostics(RELAX), "9:5-9:10 hotspot (before your edit) #3 ");
    server_stop();
}

TEST(a_new_report_counts_the_saved_text)
{
    start();
    const char *text = "\nvoid scale(int n, double *a)\n{\n}\n";
    change_whole(RELAX, text);
    write_file(RELAX, text);
    assert_contains(diagnostics(RELAX), "1:5-1:10 hotspot (before your edit) #3 ");
    write_file("first report.txt", report_of("○scale\texec\t50\t1.00\t1.00\t8\t0\t0\n"));
    await_diagnostics(RELAX, "1:5-1:10 hotspot #1 ");
    server_stop();
}

RUN_TESTS(CASE(marks_follow_changes_of_a_part_and_of_the_whole),
          CASE(an_edited_loop_says_so_everywhere),
          CASE(a_deleted_region_loses_its_marks_but_not_its_rank),
          CASE(closing_without_saving_brings_the_marks_back),
          CASE(saved_edits_outlast_closing_and_new_settings),
          CASE(marks_follow_another_program_s_edit), CASE(a_new_report_is_carried_to_unsaved_text),
          CASE(a_new_report_counts_the_saved_text))
