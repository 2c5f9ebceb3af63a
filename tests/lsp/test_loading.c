// Which report is loaded, and when.
#include "client.h"

#include "lsp/watch.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *shown_error(void)
{
    json_object *message = take_last("window/showMessage");
    return message ? JSON_STRING(message, "/params/message") : NULL;
}

static void configure(const char *settings)
{
    notify("workspace/didChangeConfiguration", "{'settings': {'ovannotate': %s}}", settings);
}

TEST(settings_override_the_command_line)
{
    project_enter();
    write_file("second.txt", second_report);
    server_start(WORDS("second.txt", "--", "-DX"),
                 "'initializationOptions': {'reports': ['first report.txt'], 'arguments': "
                 "['--top', '2', '--', '-DY']}");
    assert_contains(diagnostics(TOTAL), "#2 ");
    assert_lacks(diagnostics(RELAX), "#3 ");
    configure("{'reports': []}");
    assert_contains(diagnostics(TOTAL), "#1 ");
    assert_string_equal(diagnostics(RELAX), "");
    assert_null(shown_error());
    server_stop();
}

static void answer_with_report(const char *report)
{
    json_object *question = await("workspace/configuration");
    assert_string_equal(JSON_STRING(question, "/params/items/0/section"), "ovannotate");
    send_message(arena_printf(arena, "{\"id\": %d, \"result\": [{\"reports\": [\"%s\"]}]}",
                              JSON_INT(question, "/id"), report));
}

TEST(a_client_that_sends_no_settings_is_asked)
{
    project_enter();
    write_file("second.txt", second_report);
    server_start(NO_ARGUMENTS, "'capabilities': {'workspace': {'configuration': true}}");
    answer_with_report("first report.txt");
    assert_contains(diagnostics(TOTAL), "#2 ");
    notify("workspace/didChangeConfiguration", "{'settings': null}");
    answer_with_report("second.txt");
    assert_contains(diagnostics(TOTAL), "#1 ");
    server_stop();
}

TEST(a_run_can_be_chosen)
{
    project_enter();
    write_file("second.txt", second_report);
    server_start(WORDS("first report.txt", "second.txt"), "");
    assert_contains(inlay_hints(TOTAL), "#2 0.71 s → 4.55 s");
    const char *name =
        JSON_STRING(request("ovannotate/hotspots", "{}"), "/result/profile/runs/0/name");
    configure(arena_printf(arena, "{'run': '%s'}", name));
    assert_contains(inlay_hints(TOTAL), "#2 0.71 s, ");
    server_stop();
}

TEST(paths_start_at_the_workspace_unless_the_command_line_s_are_here)
{
    project_enter();
    const char *workspace = arena_printf(arena, "'workspaceFolders': [{'uri': '%s'}]", uri_of(""));
    REQUIRE(chdir("..") == 0);
    const char *reports[] = {"first report.txt", PROJECT "/first report.txt"};
    write_file("outside/total.c", read_file(PROJECT "/" TOTAL));
    write_file(PROJECT "/second.txt", second_report);
    for (size_t i = 0; i < COUNT_OF(reports); i++) {
        server_start(WORDS(reports[i]), workspace);
        assert_contains(diagnostics(PROJECT "/" TOTAL), "#2 ");
        configure("{'reports': 'second.txt', 'sources': '../outside'}");
        assert_contains(diagnostics("outside/total.c"), "#1 ");
        server_stop();
    }
}

TEST(a_rewritten_report_is_loaded_unasked)
{
    project_enter();
    server_start(WORDS("first report.txt"),
                 "'capabilities': {'workspace': {'inlayHint': {'refreshSupport': true}}}");
    assert_non_null(take_last("workspace/inlayHint/refresh"));
    write_file("new", second_report);
    REQUIRE(rename("new", "first report.txt") == 0);
    await_diagnostics(TOTAL, "#1 parallel region in total: 4.55 s");
    assert_string_equal(diagnostics(RELAX), "");
    assert_non_null(take_last("workspace/inlayHint/refresh"));
    assert_null(take_last("ovannotate/hotspotsChanged"));
    server_stop();
}

TEST(a_missing_report_is_named_and_awaited)
{
    project_enter();
    server_start(WORDS("later.txt"), "");
    assert_contains(shown_error(), "later.txt: ");
    write_file("later.txt", first_report);
    await_diagnostics(RELAX, "#1 ");
    assert_null(json_at(request("ovannotate/hotspots", "{}"), "/result/error"));
    server_stop();
}

TEST(a_failed_load_keeps_the_earlier_hotspots)
{
    project_enter();
    server_start(WORDS("first report.txt"), "");
    const char *before = diagnostics(RELAX);
    write_file("first report.txt", "not a report\n");
    assert_contains(JSON_STRING(await("window/showMessage"), "/params/message"), "still shown");
    assert_contains(JSON_STRING(request("ovannotate/hotspots", "{}"), "/result/error"),
                    "first report.txt");
    assert_string_equal(diagnostics(RELAX), before);
    server_stop();
}

TEST(bad_settings_are_explained)
{
    project_enter();
    REQUIRE(mkfifo("pipe", 0600) == 0);
    server_start(WORDS("first report.txt"), "");
    const char *cases[][2] = {
        {"{'arguments': ['--fast']}", "unknown option '--fast'"},
        {"{'reports': [3]}", "the setting reports takes strings, not 3"},
        {"{'reports': '-'}", "not streams"},
        {"{'reports': 'pipe'}", "not streams"},
        {"{'sources': 'nowhere'}", "nowhere"},
        {"{'run': 'run_9'}", "run_9"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        configure(cases[i][0]);
        assert_contains(shown_error(), cases[i][1]);
    }
    server_stop();
}

TEST(the_newest_experiment_is_the_default)
{
    project_enter();
    server_start(NO_ARGUMENTS, "");
    assert_null(json_at(request("ovannotate/hotspots", "{}"), "/result/profile"));
    assert_null(shown_error());
    write_experiment("maqao_2024-04-04_21-50-59", "2");
    await_diagnostics(TOTAL, "total: 2.00 s");
    write_experiment("build/maqao_2024-04-05_08-00-00", "3");
    await_diagnostics(TOTAL, "total: 3.00 s");
    write_experiment("build/maqao_2024-04-05_08-00-00", "4.5");
    await_diagnostics(TOTAL, "total: 4.50 s");
    server_stop();
}

TEST(experiments_are_dated_by_name_or_else_by_their_files)
{
    Strings folders = strings_of(WORDS("a [1]{,}"));
    write_file("a [1]{,}/maqao_2030-01-01_00-00-00/unfinished.log", "");
    assert_null(newest_experiment(arena, &folders));
    write_experiment("a [1]{,}/maqao_2021-06-01_00-00-00", "1");
    write_experiment("a [1]{,}/maqao_2020-06-01_00-00-00", "1");
    assert_string_equal(newest_experiment(arena, &folders), "a [1]{,}/maqao_2021-06-01_00-00-00");
    static const char page[] = "a [1]{,}/baseline/RESULTS/exec_one_html/fcts_and_loops.html";
    write_file(page, "");
    assert_string_equal(newest_experiment(arena, &folders), "a [1]{,}/baseline");
    REQUIRE(utimensat(AT_FDCWD, page, (struct timespec[]){{0}, {0}}, 0) == 0);
    assert_string_equal(newest_experiment(arena, &folders), "a [1]{,}/maqao_2021-06-01_00-00-00");
}

static void reload_and_edit(int times)
{
    for (int i = 0; i < times; i++) {
        configure(i % 2 ? "{'run': ''}" : "{'run': 'run_0'}");
        open_document(RELAX, relax_source);
        change_part(RELAX, 0, 0, 0, 0, "\n");
        assert_contains(inlay_hints(RELAX), "4:24 #1 ");
        close_document(RELAX);
    }
}

TEST(reloads_do_not_make_it_grow)
{
    // AddressSanitizer holds freed memory back, and finds leaks by itself at the exit.
    bool sanitized = dlsym(RTLD_DEFAULT, "__asan_init");
    project_enter();
    server_start(WORDS("first report.txt"), "");
    reload_and_edit(10);
    long before = server_resident_kilobytes();
    if (!sanitized) {
        reload_and_edit(200);
        assert_in_range(server_resident_kilobytes(), 0, before + 2048);
    }
    server_stop();
}

RUN_TESTS(CASE(settings_override_the_command_line), CASE(a_client_that_sends_no_settings_is_asked),
          CASE(a_run_can_be_chosen),
          CASE(paths_start_at_the_workspace_unless_the_command_line_s_are_here),
          CASE(a_rewritten_report_is_loaded_unasked), CASE(a_missing_report_is_named_and_awaited),
          CASE(a_failed_load_keeps_the_earlier_hotspots), CASE(bad_settings_are_explained),
          CASE(the_newest_experiment_is_the_default),
          CASE(experiments_are_dated_by_name_or_else_by_their_files),
          CASE(reloads_do_not_make_it_grow))
