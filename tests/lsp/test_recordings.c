// perf's recordings as the server's reports. The samples are made up, and none of this needs perf.
#include "../perf/recordings.h"
#include "client.h"

#include "lsp/watch.h"

static const char program[] = "double a[1000], b[1000];\n"
                              "int main(int n, char **words)\n"
                              "{\n"
                              "    for (int i = 0; i < n; i++) {\n"
                              "        a[i] /= 3;\n"
                              "        b[i] *= words[i][0];\n"
                              "    }\n"
                              "}\n";

static void build(void)
{
    use_scratch_home();
    write_file("k.c", program);
    RUN("gcc", "-O1", "-g", "-fPIE", "-pie", "-Wl,--build-id", "k.c", "-o", "app");
}

// A sample is a millisecond.
static void record(const char *path, size_t divisions)
{
    Recording recording = recording_start(0);
    add_mapping(&recording, "app");
    add_samples(&recording, 1, address_of("app", "k.c", "/= 3"), divisions, NULL);
    add_samples(&recording, 1, address_of("app", "k.c", "*= words"), 250, NULL);
    write_recording(path, &recording);
}

TEST(perf_data_is_loaded_by_itself_and_lines_have_times_until_they_are_edited)
{
    build();
    server_start(NO_ARGUMENTS, "");
    assert_string_equal(diagnostics("k.c"), "");
    record("perf.data", 750);
    await_diagnostics("k.c", "#1 function main: 1.00 s");
    assert_contains(inlay_hints("k.c"), "4:18 0.75 s, 75.");
    if (HAVE_DISASSEMBLER)
        assert_contains(hover("k.c", 3, 6), "measured: 0% vectorized");
    open_document("k.c", program);
    change_part("k.c", 4, 16, 4, 17, "4;\n        a[i]++");
    assert_lacks(inlay_hints("k.c"), "0.75 s");
    assert_contains(inlay_hints("k.c"), "6:28 0.25 s, 25.0%");
    server_stop();
}

TEST(a_folder_of_ranks_is_read_again_after_a_new_run)
{
    build();
    record("perf-ranks/rank-0.data", 750);
    server_start(NO_ARGUMENTS, "");
    await_diagnostics("k.c", "#1 function main: 1.00 s");
    record("perf-ranks/rank-0.data", 250);
    await_diagnostics("k.c", "#1 function main: 0.50 s");
    server_stop();
}

TEST(a_recording_is_not_loaded_until_perf_has_ended)
{
    build();
    record("perf.data", 750);
    server_start(NO_ARGUMENTS, "");
    await_diagnostics("k.c", "#1 function main: 1.00 s");
    assert_false(report_is_being_recorded(arena, "perf.data"));
    Recording started = recording_start(0);
    write_recording("perf.data", &started);
    assert_true(report_is_being_recorded(arena, "perf.data"));
    // Each edit on disk is seen by another poll.
    for (int lines = 1; lines <= 3; lines++) {
        write_file("k.c", arena_printf(arena, "%.*s%s", lines, "\n\n\n", program));
        await_diagnostics("k.c", arena_printf(arena, "%d:4-%d:8 hotspot", lines + 1, lines + 1));
    }
    assert_null(take_last("window/showMessage"));
    write_file("k.c", program);
    record("perf.data", 250);
    await_diagnostics("k.c", ": 0.50 s");
    server_stop();
}

RUN_TESTS(CASE(a_recording_is_not_loaded_until_perf_has_ended),
          CASE(perf_data_is_loaded_by_itself_and_lines_have_times_until_they_are_edited),
          CASE(a_folder_of_ranks_is_read_again_after_a_new_run))
