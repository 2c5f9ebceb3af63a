// Fixes as code actions, while the user edits the text that they were proved for.
#include "client.h"
#include "ovannotate/base/files.h"

static void start(const char *input)
{
    const char *folder = project_path(arena_printf(arena, "tests/fixes/data/%s", input));
    write_file("report.txt", read_file(path_join(arena, folder, "report.txt")));
    write_file("k.c", read_file(path_join(arena, folder, "k.c")));
    json_object *result = server_start(WORDS("report.txt"), "");
    assert_string_equal(JSON_STRING(result, "/capabilities/codeActionProvider/codeActionKinds/0"),
                        "quickfix");
    open_document("k.c", read_file("k.c"));
}

static json_object *actions_at(int line, const char *only)
{
    return json_at(request("textDocument/codeAction",
                           "{'textDocument': {'uri': '%s'}, 'context': {'diagnostics': []%s}, "
                           "'range': {'start': {'line': %d, 'character': 0}, 'end': {'line': %d, "
                           "'character': 0}}}",
                           uri_of("k.c"), only, line, line),
                   "/result");
}

static size_t count_at(int line)
{
    return json_object_array_length(actions_at(line, ""));
}

static json_object *first_edit(json_object *actions)
{
    return json_at(json_object_object_get(json_at(actions, "/0/edit/changes"), uri_of("k.c")),
                   "/0");
}

TEST(an_action_says_what_it_assumes_and_follows_its_lines)
{
    start("reduction");
    json_object *actions = actions_at(6, "");
    assert_string_equal(
        JSON_STRING(actions, "/0/title"),
        "Vectorize the reductions into sum, squares (assumes rounding; needs -fopenmp-simd)");
    assert_string_equal(JSON_STRING(first_edit(actions), "/newText"),
                        "#pragma omp simd reduction(+ : sum, squares)\n");
    assert_int_equal(JSON_INT(first_edit(actions), "/range/start/line"), 5);
    assert_int_equal(count_at(10), 0);
    assert_int_equal(
        json_object_array_length(actions_at(6, ", 'only': ['source.organizeImports']")), 0);
    change_part("k.c", 0, 0, 0, 0, "// two\n// more\n");
    assert_int_equal(
        JSON_INT(first_edit(actions_at(8, ", 'only': ['quickfix']")), "/range/start/line"), 7);
    server_stop();
}

TEST(a_hotspot_s_action_is_offered_at_its_mark_and_at_its_loop)
{
    start("serial-loop");
    assert_string_equal(JSON_STRING(actions_at(4, ""), "/0/title"),
                        "Run the loop over i in parallel");
    assert_int_equal(count_at(9), 1);
    assert_int_equal(count_at(7), 0);
    server_stop();
}

TEST(an_edit_of_the_function_takes_the_action_away)
{
    start("serial-loop");
    // r would now have to be lastprivate.
    change_part("k.c", 16, 16, 16, 16, " + r");
    assert_int_equal(count_at(9), 0);
    change_part("k.c", 16, 16, 16, 20, "");
    assert_int_equal(count_at(9), 1);
    change_part("k.c", 9, 0, 9, 0, "  ");
    assert_int_equal(count_at(9), 0);
    server_stop();
}

RUN_TESTS(CASE(an_action_says_what_it_assumes_and_follows_its_lines),
          CASE(a_hotspot_s_action_is_offered_at_its_mark_and_at_its_loop),
          CASE(an_edit_of_the_function_takes_the_action_away))
