// A source that takes libclang down costs its own hints, and nothing of a run is left behind.
#include "support.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char ENDLESS_TEMPLATE[] =
    "template <int N, class T> struct F { static const int v = F<N - 1, F<0, T> *>::v + "
    "F<N - 1, F<1, T> *>::v; }; template <class T> struct F<0, T> { static const int v = 1; };";

// A file whose loop is on line 3, and a sound one beside it.
static void write_case(const char *path, const char *head, const char *value)
{
    write_file(path, arena_printf(arena,
                                  "%s\nvoid hot(double *a, int n) {\n"
                                  "for (int i = 0; i < n; i++) a[i] = %s;\n}\n",
                                  head, value));
    write_file("sound.c", "void sound(double *a, int n) {\n"
                          "for (int i = 0; i < n; i++) a[i] = i;\n}\n");
    write_file("report.txt", arena_printf(arena,
                                          "Name\tModule\tCoverage (%%)\n"
                                          "►hot\texec\t60\n○Loop 1 - %s:3-3 - exec\t\t60\n"
                                          "►sound\texec\t40\n○Loop 2 - sound.c:2-2 - exec\t\t40\n",
                                          path));
}

static void check_costs_one_file(const char *limit, const char *path, const char *failure)
{
    Outcome outcome = run_program(
        WORDS("env", limit, ovannotate_path(), "report.txt", "--format", "json", "-j1"), "");
    assert_int_equal(outcome.status, 0);
    json_object *document = parse_json(outcome.out);
    const char *warning = strstr(outcome.err, arena_printf(arena, "warning: %s: ", path));
    REQUIRE(warning && !strstr(warning + 1, "warning: "));
    assert_contains(warning, failure);
    assert_int_equal(JSON_INT(document, "/sites/1/line"), 3);
    assert_string_equal(JSON_STRING(document, "/sites/3/iterations/verdict"), "independent");
}

TEST(an_expression_that_overflows_the_parsers_stack)
{
    Text sum = {.arena = arena};
    for (int i = 0; i < 100000; i++)
        text_addf(&sum, "a[i + %d] + ", i);
    text_add(&sum, "1");
    write_case("long.c", "", text_string(&sum));
    check_costs_one_file("OVANNOTATE_PARSE_SECONDS=60", "long.c", "libclang crashed");
}

TEST(an_endless_template)
{
    write_case("endless.cpp", ENDLESS_TEMPLATE, "F<24, int>::v");
    check_costs_one_file("OVANNOTATE_PARSE_SECONDS=1", "endless.cpp", "took more than 1 s");
    check_costs_one_file("OVANNOTATE_PARSE_MEGABYTES=60", "endless.cpp", "took more than 60 MB");
}

// A pipe that an #include names outright is seen beforehand, and never opened.
static void write_blocked_case(void)
{
    REQUIRE(mkfifo("pipe.h", 0600) == 0);
    write_file("blocking.h", "#define PIPE \"pipe.h\"\n#include PIPE\n");
    write_case("blocked.c", "#include \"blocking.h\"", "0");
}

TEST(an_include_that_blocks)
{
    write_blocked_case();
    check_costs_one_file("OVANNOTATE_PARSE_SECONDS=1", "blocked.c", "was blocked for 1 s");
}

// Starts a run in a process group of its own, and returns once its worker has opened pipe.h.
static pid_t start_blocked_run(int *pipe)
{
    posix_spawnattr_t attributes;
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    pid_t pid;
    REQUIRE(posix_spawnp(&pid, "env", NULL, &attributes,
                         (char *const *)WORDS("env", "TMPDIR=tmp", ovannotate_path(), "report.txt"),
                         environ) == 0);
    posix_spawnattr_destroy(&attributes);
    while ((*pipe = open("pipe.h", O_WRONLY | O_NONBLOCK | O_CLOEXEC)) < 0) {
        REQUIRE(errno == ENXIO && waitpid(pid, NULL, WNOHANG) == 0);
        usleep(10000);
    }
    return pid;
}

TEST(no_worker_or_file_outlives_a_run_that_is_killed)
{
    // The run's orphans become this process's children, so the wait below hangs if one lives on.
    REQUIRE(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0);
    REQUIRE(mkdir("tmp", 0700) == 0);
    write_blocked_case();
    const struct {
        int signal;
        bool to_group;
    } ends[] = {{SIGINT, true}, {SIGTERM, false}, {SIGKILL, false}, {SIGKILL, true}};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        int pipe;
        pid_t pid = start_blocked_run(&pipe);
        assert_contains(RUN("ls", "tmp"), "ovannotate-");
        kill(ends[i].to_group ? -pid : pid, ends[i].signal);
        while (wait(NULL) > 0) {
        }
        close(pipe);
        assert_string_equal(RUN("ls", "tmp"), "");
    }
}

RUN_TESTS(CASE(an_expression_that_overflows_the_parsers_stack), CASE(an_endless_template),
          CASE(an_include_that_blocks), CASE(no_worker_or_file_outlives_a_run_that_is_killed))
