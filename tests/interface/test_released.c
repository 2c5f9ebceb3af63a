// The released interface, which every later release keeps. Additions pass, and a removal or a
// changed type fails. Add each release's names to these lists, and never take one out.
#include "../lsp/client.h"
#include "../perf/recordings.h"
#include "fields.h"

#include "ovannotate/base/files.h"

#include <string.h>

// Each line is added to a command that works without it, and must end in status 0.
static const char *const command_lines[] = {
    "--src .",
    "--exclude other",
    "--map scale=total.c:1",
    "--profiled-at HEAD",
    "--sort time",
    "--sort coverage",
    "--sort gain",
    "--run run_0",
    "--top 1",
    "--min-percent 2",
    "--min-percent 2%",
    "--all",
    "--diff HEAD",
    "-p .",
    "--remarks remarks.txt",
    "--no-hints",
    "--disable serial,imbalance",
    "--explain all",
    "--fail-on serial,run-difference=5",
    "-o out",
    "--output out",
    "--format patch --assume no-overlap,rounding",
    "--format patch --assume all",
    "--color auto",
    "--color always",
    "--color never",
    "--columns bytes",
    "--columns display",
    "-j 2",
    "--jobs 2",
    "-h",
    "--help",
    "--version",
    "-- -DSIZE=1",
};

// With --help, these are parsed and perf is not needed.
static const char record_flags[] =
    "-o a --output a -g --call-chains -F 99 --frequency 99 -e cycles --event cycles --help";

// Each format, and something that only its output has.
static const char *const formats[][2] = {
    {"terminal", "relax"},
    {"quickfix", ":4:1: warning: "},
    {"json", "\"format\": "},
    {"html", "<html"},
    {"markdown", "| "},
    {"sarif", "\"2.1.0\""},
    {"github", "::warning file="},
    {"gitlab", "\"check_name\""},
    {"rdjson", "\"diagnostics\""},
};

static const char *const output_files[] = {"hotspots.json", "hotspots.quickfix", "index.html"};

static const char *const rules[] = {
    "imbalance",         "serial",        "runtime-wait",  "scaling",          "run-difference",
    "vector-ratio",      "vector-remark", "vector-flags",  "vector-call",      "vector-exit",
    "vector-dependence", "vector-gather", "vector-branch", "vector-stride",    "vector-divide",
    "vector-reduction",  "vector-nest",   "library-call",  "vector-directive", "array-temporary",
    "pointer-array",     "copy",          "fusion",        "memory-bound",     "synchronization",
};

// The server has no workspace/executeCommand commands.
static const char *const server_requests[] = {
    "ovannotate/hotspots",    "workspace/symbol",        "textDocument/hover",
    "textDocument/inlayHint", "textDocument/codeAction",
};

// A value for each setting, and where the answer to ovannotate/hotspots shows its effect.
static const struct {
    const char *setting, *pointer, *effect;
} server_settings[] = {
    {"'reports': ['second.txt']", "/profile/reports/0", "second.txt"},
    {"'reports': 'second.txt'", "/profile/reports/0", "second.txt"},
    {"'sources': ['nowhere']", "/error", "nowhere"},
    {"'run': 'run_0'", "/profile/run", "run_0"},
    {"'arguments': ['--top', '1']", "/profile/summary", "1 of 3"},
};

static const char *const vscode_commands[] = {
    "ovannotate.openReport",      "ovannotate.chooseRun",         "ovannotate.nextHotspot",
    "ovannotate.previousHotspot", "ovannotate.reloadReport",      "ovannotate.closeReport",
    "ovannotate.compareReports",  "ovannotate.toggleAllHotspots",
};
static const char *const vscode_keys[] = {"ctrl+alt+]", "ctrl+alt+["};
static const char *const vscode_colors[] = {
    "ovannotate.hottest",
    "ovannotate.hot",
    "ovannotate.warm",
    "ovannotate.cool",
};
static const char *const vscode_settings[][2] = {
    {"ovannotate.path", "string"},     {"ovannotate.reports", "array"},
    {"ovannotate.sources", "array"},   {"ovannotate.run", "string"},
    {"ovannotate.arguments", "array"}, {"ovannotate.showHeat", "boolean"},
};

// The plugin defines no mappings: users map these commands.
static const char *const vim_commands[] = {
    "Ovannotate",         "OvannotateClear", "OvannotateNext",
    "OvannotatePrevious", "OvannotateShow",  "OvannotateFix",
};
// Variables, highlight groups and the event, as the plugin's code reads, defines or fires them.
static const char *const vim_names[] = {
    "get(g:, 'ovannotate_path'",         "get(g:, 'ovannotate_times'",
    "exists('g:loaded_ovannotate')",     "highlight default OvannotateHottest ",
    "highlight default OvannotateHot ",  "highlight default OvannotateWarm ",
    "highlight default OvannotateCool ", "User OvannotateDone",
};

#define REPORT "first report.txt"

static Outcome run_after(const char *first, const char *command_line)
{
    Strings words = strings_of(WORDS(ovannotate_path(), first));
    for (char *rest = arena_strdup(arena, command_line); rest;)
        ARRAY_PUSH(arena, &words, strsep(&rest, " "));
    ARRAY_PUSH(arena, &words, NULL);
    return run_program(words.items, NULL);
}

static Outcome run_with(const char *command_line)
{
    return run_after(REPORT, command_line);
}

static void commit_all(void)
{
    RUN("git", "init", "-q");
    RUN("git", "add", ".");
    RUN("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-qm", "All");
}

static void copy_change(void)
{
    RUN("cp", "-r", project_path("tests/interface/data/change/."), ".");
}

TEST(flags_are_accepted)
{
    project_enter();
    write_file("compile_commands.json", "[]");
    write_file("remarks.txt", "total.c:5:5: missed: couldn't vectorize loop\n");
    commit_all();
    for (size_t i = 0; i < COUNT_OF(command_lines); i++) {
        Outcome outcome = run_with(command_lines[i]);
        if (outcome.status != 0)
            test_fail("%s gives status %d: %s", command_lines[i], outcome.status, outcome.err);
    }
    // A build without libdw refuses every binary, but it too names the file.
    assert_contains(run_with("--binary no-such-binary").err, "error: no-such-binary: ");
    assert_int_equal(run_program(WORDS(ovannotate_path(), "-"), first_report).status, 0);
    assert_int_equal(run_after("record", record_flags).status, 0);
}

TEST(formats_are_written)
{
    project_enter();
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        assert_contains(RUN(ovannotate_path(), REPORT, "--format", formats[i][0]), formats[i][1]);
    RUN(ovannotate_path(), REPORT);
    for (size_t i = 0; i < COUNT_OF(output_files); i++)
        assert_contains(read_file(path_join(arena, "ovannotate-out", output_files[i])), "relax");
    copy_change();
    assert_contains(RUN(ovannotate_path(), "before.txt", "--format=patch", "--assume=all"),
                    "\n+++ ");
}

TEST(exit_statuses_keep_their_meaning)
{
    project_enter();
    assert_int_equal(run_with("--fail-on serial").status, 0);
    assert_int_equal(run_with("--fail-on imbalance").status, 1);
    assert_int_equal(run_with("--no-such-flag").status, 2);
    assert_int_equal(run_with("no-such-report.txt").status, 2);
}

TEST(rules_keep_their_names)
{
    project_enter();
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        assert_contains(RUN(ovannotate_path(), "--explain", rules[i]), rules[i]);
        RUN(ovannotate_path(), REPORT, "--format=quickfix", "--disable", rules[i]);
    }
}

// Fixes, callers, a comparison, a series of thread counts, and what --diff adds.
static void check_change(Fields *fields)
{
    copy_change();
    commit_all();
    fields_check(fields, OVANNOTATE_JSON("before.txt", "after.txt"), "document");
    fields_check(fields, OVANNOTATE_JSON("after.txt", "before.txt"), "document");
    fields_check(fields, OVANNOTATE_JSON("series.json"), "document");
    write_file("schedule.h", "#define SCHEDULE schedule(dynamic)\n");
    RUN("sed", "-i", "s/x \\* x/x + x/", "k.c");
    fields_check(fields, OVANNOTATE_JSON("before.txt", "--profiled-at", "HEAD", "--diff", "HEAD"),
                 "document");
}

TEST(json_fields_keep_their_types)
{
    Fields fields = fields_read("json-fields.txt");
    check_change(&fields);
    project_enter();
    write_file("one/copy.c", "void copy(void) {}\n");
    write_file("two/copy.c", "void copy(void) {}\n");
    const char *stored = project_path("tests/interface/data/every-field.json");
    fields_check(&fields, OVANNOTATE_JSON(stored), "document");
    fields_check(&fields, OVANNOTATE_JSON(REPORT, stored), "document");
    const char *library = project_path("tests/interface/data/library");
    fields_check(&fields,
                 OVANNOTATE_JSON(path_join(arena, library, "report.txt"), "--src", library),
                 "document");
    fields_require_all_seen(&fields);
}

static json_object *ask_for_hotspots(void)
{
    return json_at(request("ovannotate/hotspots", "{}"), "/result");
}

TEST(the_server_answers_its_requests)
{
    project_enter();
    server_start(WORDS(REPORT, "--stdio"), "");
    const char *position = "{'line': 3, 'character': 1}";
    for (size_t i = 0; i < COUNT_OF(server_requests); i++) {
        json_object *response = request(
            server_requests[i],
            "{'textDocument': {'uri': '%s'}, 'query': '', 'position': %s, "
            "'range': {'start': {'line': 0, 'character': 0}, 'end': {'line': 9, 'character': 0}}}",
            uri_of(RELAX), position);
        if (!json_object_object_get(response, "result"))
            test_fail("%s gives %s", server_requests[i], json_object_to_json_string(response));
    }
    server_stop();
}

TEST(the_server_takes_its_settings)
{
    project_enter();
    write_file("second.txt", second_report);
    server_start(WORDS(REPORT), "");
    for (size_t i = 0; i < COUNT_OF(server_settings); i++) {
        notify("workspace/didChangeConfiguration", "{'settings': {'ovannotate': {%s}}}",
               server_settings[i].setting);
        const char *shown = JSON_STRING(ask_for_hotspots(), "%s", server_settings[i].pointer);
        if (!shown || !strstr(shown, server_settings[i].effect))
            test_fail("the setting %s has no effect", server_settings[i].setting);
    }
    server_stop();
}

TEST(the_server_s_fields_keep_their_types)
{
    Fields fields = fields_read("server-fields.txt");
    project_enter();
    write_file("every-field.json",
               read_file(project_path("tests/interface/data/every-field.json")));
    server_start(WORDS("every-field.json"),
                 "'capabilities': {'experimental': {'ovannotateHotspots': true}}, "
                 "'initializationOptions': {'run': 'run_0'}");
    fields_check(&fields, ask_for_hotspots(), "answer");
    json_object *changed = take_last("ovannotate/hotspotsChanged");
    REQUIRE(changed);
    fields_check(&fields, json_at(changed, "/params"), "answer");
    copy_change();
    write_experiment("maqao_2100-01-01_00-00-00", "2");
    notify("workspace/didChangeConfiguration",
           "{'settings': {'reports': ['before.txt', 'after.txt'], 'run': 'no such run'}}");
    fields_check(&fields, ask_for_hotspots(), "answer");
    REQUIRE(take_last("ovannotate/loading"));
    notify("workspace/didChangeConfiguration", "{'settings': {'reports': ['missing.txt']}}");
    fields_check(&fields, ask_for_hotspots(), "answer");
    server_stop();
    fields_require_all_seen(&fields);
}

// Fails unless an item of the manifest's list has that value under `key`.
static void require_contribution(json_object *contributes, const char *list, const char *key,
                                 const char *value)
{
    for (size_t i = 0; i < JSON_LENGTH(contributes, "/%s", list); i++)
        if (same_string(JSON_STRING(contributes, "/%s/%zu/%s", list, i, key), value))
            return;
    test_fail("the extension's %s lack %s", list, value);
}

TEST(vs_code_keeps_its_commands_and_settings)
{
    json_object *contributes =
        json_at(parse_json(read_file(project_path("editors/vscode/package.json"))), "/contributes");
    for (size_t i = 0; i < COUNT_OF(vscode_commands); i++)
        require_contribution(contributes, "commands", "command", vscode_commands[i]);
    for (size_t i = 0; i < COUNT_OF(vscode_keys); i++)
        require_contribution(contributes, "keybindings", "key", vscode_keys[i]);
    for (size_t i = 0; i < COUNT_OF(vscode_colors); i++)
        require_contribution(contributes, "colors", "id", vscode_colors[i]);
    require_contribution(contributes, "problemMatchers", "name", "ovannotate");
    json_object *settings = json_at(contributes, "/configuration/properties");
    for (size_t i = 0; i < COUNT_OF(vscode_settings); i++) {
        const char *name = vscode_settings[i][0], *type = vscode_settings[i][1];
        assert_string_equal(JSON_STRING(settings, "/%s/type", name), type);
        if (same_string(type, "array"))
            assert_string_equal(JSON_STRING(settings, "/%s/items/type", name), "string");
    }
}

TEST(vim_keeps_its_commands_and_variables)
{
    RUN("cp", "-r", project_path("editors/vim"), "vim");
    RUN("vim", "-N", "-n", "-i", "NONE", "-u", "NONE", "-es", "-c", "set runtimepath^=vim", "-c",
        "runtime plugin/ovannotate.vim", "-c", "compiler ovannotate", "-c",
        "call writefile([''] + getcompletion('Ovannotate', 'command'), 'commands')", "-c", "qall!");
    for (size_t i = 0; i < COUNT_OF(vim_commands); i++)
        assert_contains(read_file("commands"), arena_printf(arena, "\n%s\n", vim_commands[i]));
    const char *code = RUN("grep", "-rhv", "--include=*.vim", "^ *\"", "vim");
    for (size_t i = 0; i < COUNT_OF(vim_names); i++)
        if (!strstr(code, vim_names[i]))
            test_fail("the plugin lacks %s", vim_names[i]);
}

// This comes last: it moves the home folder, where the server keeps its copies.
TEST(a_recording_s_fields_keep_their_types)
{
    if (!HAVE_LIBDW)
        skip();
    Fields fields = fields_read("recording-fields.txt");
    use_scratch_home();
    write_file("k.c", "int main(int n, char **words)\n{\n    return n / 3;\n}\n");
    RUN("gcc", "-g", "-fPIE", "-pie", "-Wl,--build-id", "k.c", "-o", "app");
    Recording recording = recording_start(0);
    add_mapping(&recording, "app");
    add_samples(&recording, 1, address_of("app", "k.c", "n / 3"), 500, NULL);
    write_recording("perf.data", &recording);
    fields_check(&fields, OVANNOTATE_JSON("perf.data", "--no-hints"), "document");
    fields_require_all_seen(&fields);
}

RUN_TESTS(CASE(flags_are_accepted), CASE(formats_are_written),
          CASE(exit_statuses_keep_their_meaning), CASE(rules_keep_their_names),
          CASE(json_fields_keep_their_types), CASE(the_server_answers_its_requests),
          CASE(the_server_takes_its_settings), CASE(the_server_s_fields_keep_their_types),
          CASE(vs_code_keeps_its_commands_and_settings), CASE(vim_keeps_its_commands_and_variables),
          CASE(a_recording_s_fields_keep_their_types))
