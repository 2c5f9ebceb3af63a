// The language server while a parse does not end: its #include waits on a pipe that the test holds.
#include "client.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char SOURCE[] = "#include \"blocking.h\"\n"
                             "void hot(double *a, double *b, int *p, int n) {\n"
                             "for (int i = 0; i < n; i++) a[i] = b[p[i]];\n}\n";

static void write_report(int percent)
{
    write_file("report.txt", arena_printf(arena,
                                          "Name\tModule\tCoverage (%%)\tMax Time Over Threads (s)\n"
                                          "►hot\texec\t%d\t9\n"
                                          "○Loop 1 - k.c:3-3 - exec\t\t%d\t9\n",
                                          percent, percent));
}

// Returns the pipe, once a worker reads it. The parse goes on when it is closed.
static int await_blocked_worker(void)
{
    int pipe;
    for (int tries = 0; (pipe = open("pipe.h", O_WRONLY | O_NONBLOCK | O_CLOEXEC)) < 0; tries++) {
        REQUIRE(errno == ENXIO && tries < 12000);
        usleep(10000);
    }
    return pipe;
}

static void await_end_of_worker(int pipe)
{
    REQUIRE(poll(&(struct pollfd){pipe}, 1, 120000) == 1);
    close(pipe);
}

static void start(const char *parse_seconds)
{
    REQUIRE(mkfifo("pipe.h", 0600) == 0);
    write_file("blocking.h", "#define PIPE \"pipe.h\"\n#include PIPE\n");
    write_file("k.c", SOURCE);
    write_report(60);
    unsetenv("OVANNOTATE_HINTS_SECONDS");
    setenv("OVANNOTATE_PARSE_SECONDS", parse_seconds, 1);
    server_start(WORDS("report.txt"), "");
}

static bool hints_are_pending(void)
{
    return json_object_get_boolean(
        json_at(request("ovannotate/hotspots", "{}"), "/result/pending"));
}

TEST(places_come_first_and_follow_edits_and_then_the_hints_come)
{
    start("600");
    assert_contains(diagnostics("k.c"), "60.0%");
    assert_lacks(diagnostics("k.c"), "vector-gather");
    assert_true(hints_are_pending());
    int pipe = await_blocked_worker();
    open_document("k.c", SOURCE);
    change_part("k.c", 0, 0, 0, 0, "\n\n");
    await_diagnostics("k.c", "4:0-4:27 ");
    assert_contains(hover("k.c", 4, 1), "60.0%");
    REQUIRE(unlink("pipe.h") == 0);
    write_file("pipe.h", "");
    close(pipe);
    await_diagnostics("k.c", "vector-gather");
    assert_lacks(diagnostics("k.c"), "2:0-");
    assert_false(hints_are_pending());
    server_stop();
}

TEST(shutdown_or_the_end_of_the_input_ends_the_parse)
{
    start("600");
    int pipe = await_blocked_worker();
    assert_null(json_at(request("shutdown", "null"), "/result"));
    await_end_of_worker(pipe);
    notify("exit", "null");
    assert_int_equal(server_wait(), 0);

    server_start(WORDS("report.txt"), "");
    pipe = await_blocked_worker();
    assert_int_equal(server_wait(), 1);
    await_end_of_worker(pipe);
}

TEST(a_new_report_or_new_settings_end_the_parse)
{
    start("600");
    await_diagnostics("k.c", "60.0%");
    write_report(7);
    await_diagnostics("k.c", "7.0%");
    int pipe = await_blocked_worker();
    notify("workspace/didChangeConfiguration",
           "{'settings': {'ovannotate': {'arguments': ['--no-hints']}}}");
    await_end_of_worker(pipe);
    assert_contains(diagnostics("k.c"), "7.0%");
    assert_int_equal(JSON_LENGTH(request("ovannotate/hotspots", "{}"), "/result/profile/warnings"),
                     0);
    server_stop();
}

TEST(a_parse_that_passes_its_limit_gets_a_warning)
{
    start("1");
    assert_contains(JSON_STRING(await("window/logMessage"), "/params/message"),
                    "k.c: few hints for this file, because libclang was blocked for 1 s");
    assert_contains(diagnostics("k.c"), "60.0%");
    server_stop();
}

RUN_TESTS(CASE(places_come_first_and_follow_edits_and_then_the_hints_come),
          CASE(shutdown_or_the_end_of_the_input_ends_the_parse),
          CASE(a_new_report_or_new_settings_end_the_parse),
          CASE(a_parse_that_passes_its_limit_gets_a_warning))
