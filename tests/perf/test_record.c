// `ovannotate record`, with a mock perf for what a machine may refuse, and with the real one.
#include "recordings.h"

#include "ovannotate/base/files.h"

#include <signal.h>
#include <string.h>

// It logs its arguments, writes no samples, and runs the command.
static const char working_perf[] = "echo \"$*\" >>perf.log\n"
                                   "while [ \"$1\" != -- ]; do\n"
                                   "    [ \"$1\" != -o ] || printf PERFILE2 >\"$2\"\n"
                                   "    shift\n"
                                   "done\n"
                                   "shift\n"
                                   "exec \"$@\"\n";

// Returns the setting of a PATH that finds it first.
static const char *mock_perf(const char *script)
{
    use_scratch_home();
    write_file("mock/perf", arena_printf(arena, "#!/bin/sh\n%s", script));
    RUN("chmod", "+x", "mock/perf");
    return arena_printf(arena, "PATH=%s:/usr/bin:/bin", path_resolve(arena, "mock"));
}
#define RECORD(path, ...) \
    run_program(WORDS("env", path, ovannotate_path(), "record", __VA_ARGS__), "typed\n")

static void assert_refused(Outcome outcome, const char *cause)
{
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, cause);
    assert_false(is_regular_file("ran"));
}

TEST(a_missing_perf_gets_the_command_that_installs_it)
{
    assert_refused(RECORD("PATH=/nowhere", "--", "/bin/sh", "-c", ">ran"),
                   "apt-get install linux-perf");
    const char *path = mock_perf("echo 'WARNING: perf not found for kernel 6.8.0' >&2; exit 2\n");
    assert_refused(RECORD(path, "--", "touch", "ran"), "linux-tools-$(uname -r)");
}

TEST(a_refusal_gets_the_command_that_cures_it)
{
    const char *path =
        mock_perf("printf 'Error:\\nperf_event_paranoid setting is 4:\\n' >&2; exit 255\n");
    assert_refused(RECORD(path, "--", "touch", "ran"), "sudo sysctl kernel.perf_event_paranoid=2");
    path = mock_perf("echo 'The cycles event is not supported.' >&2; exit 255\n");
    assert_refused(RECORD(path, "-e", "cycles", "--", "touch", "ran"),
                   "perf cannot record: The cycles event is not supported.");
}

TEST(bad_usage_is_told_before_the_command_runs)
{
    const char *path = mock_perf(working_perf);
    write_file("main.c", "int main;\n");
    assert_refused(RECORD(path, "touch", "ran"), "no command given");
    assert_refused(RECORD(path, "--", "./nothing"), "./nothing: no such program");
    assert_refused(RECORD(path, "-F", "fast", "--", "touch", "ran"), "-F takes a whole number");
    assert_refused(RECORD(path, "-o", "--", "touch", "ran"), "-o needs a value");
    assert_refused(RECORD(path, "--tpo", "3", "--", "touch", "ran"), "unknown option '--tpo'");
    assert_refused(RECORD(path, "--src", "nowhere", "--", "touch", "ran"), "nowhere");
    assert_refused(RECORD(path, "-o", "main.c", "--", "touch", "ran"), "main.c: -o would replace");
    assert_refused(RECORD(path, "-o", "nowhere/x", "--", "touch", "ran"), "cannot write");
}

static void check_left_alone(const char *path)
{
    Outcome outcome =
        RECORD(path, "--", "sh", "-c", "cat; echo \"$0\"; echo said >&2; exit 7", "a b; $c");
    assert_int_equal(outcome.status, 7);
    assert_string_equal(outcome.out, "typed\na b; $c\n");
    assert_true(starts_with(outcome.err, "said\n"));
    assert_int_equal(RECORD(path, "--", "true").status, 0);
    assert_int_equal(RECORD(path, "--", "sh", "-c", "kill -PIPE $$").status, 128 + SIGPIPE);
}

TEST(the_command_keeps_its_input_output_and_status)
{
    check_left_alone(mock_perf(working_perf));
    assert_contains(read_file("perf.log"), "--switch-events -e cpu-clock -F 999 -o perf.data ");
    assert_contains(read_file("perf.log"), " --quiet -- true\n");
}

TEST(the_real_perf_leaves_them_alone_too)
{
    require_perf();
    check_left_alone("LC_ALL=C");
}

TEST(each_rank_writes_its_own_file)
{
    static const char *const launchers[][2] = {{"OMPI_COMM_WORLD_RANK=1", "OMPI_COMM_WORLD_SIZE=3"},
                                               {"SLURM_PROCID=2", "SLURM_STEP_NUM_TASKS=3"},
                                               {"PMI_RANK=0", "PMI_SIZE=3"}};
    const char *path = mock_perf(working_perf), *said = "";
    write_file("run/rank-3.data", "PERFILE2");
    for (size_t i = 0; i < COUNT_OF(launchers); i++) {
        assert_string_equal(said, "");
        said = run_program(WORDS("env", path, launchers[i][0], launchers[i][1], ovannotate_path(),
                                 "record", "-o", "run", "--", "true"),
                           NULL)
                   .err;
    }
    assert_contains(said, "ovannotate run\n");
    assert_string_equal(RUN("ls", "run"),
                        "rank-0.data\nrank-1.data\nrank-2.data\nrank-3.data.old\n");
    RUN("env", path, "SLURM_JOB_ID=5", "SLURM_PROCID=0", ovannotate_path(), "record", "--", "true");
    assert_true(is_regular_file("perf.data"));
}

TEST(it_shows_the_hotspots_and_still_places_them_after_an_edit_and_a_build)
{
    require_perf();
    const char *source = read_file(project_path("tests/perf/data/calls.c"));
    write_file("calls.c", source);
    RUN("gcc", "-O2", "-g", "calls.c", "-lm", "-o", "app");
    Outcome outcome = OVANNOTATE("record", "-g", "-o", "before.data", "--", "./app");
    assert_int_equal(outcome.status, 0);
    assert_string_equal(outcome.out, "");
    assert_contains(outcome.err,
                    arena_printf(arena, "calls.c:%u:", line_with("calls.c", "longer")));
    write_file("calls.c", arena_printf(arena, "\n\n\n%s", source));
    RUN("gcc", "-O2", "-g", "calls.c", "-lm", "-o", "app");
    json_object *json = OVANNOTATE_JSON("before.data");
    assert_int_equal(JSON_INT(json, "/sites/1/line"), line_with("calls.c", "longer"));
    assert_string_equal(JSON_STRING(json, "/sites/1/confidence"), "exact");
}

// The one call takes nearly all the time, so the program itself is hardly ever sampled.
TEST(a_program_with_no_sample_of_its_own_is_kept_too)
{
    require_perf();
    write_file("spin.c", "void spin(void) { for (volatile int i = 0; i < 200000000; i++); }\n");
    RUN("gcc", "-shared", "spin.c", "-o", "libm.so.7");
    write_file("src/k.c", "void spin(void);\nint main(void)\n{\nspin();\n}\n");
    RUN("gcc", "-g", "src/k.c", "./libm.so.7", "-o", "app");
    assert_int_equal(OVANNOTATE("record", "-g", "--src", "src", "--", "./app").status, 0);
    RUN("rm", "app");
    json_object *json = OVANNOTATE_JSON("perf.data", "--src", "src");
    assert_string_equal(JSON_STRING(json, "/sites/0/function"), "main");
}

RUN_TESTS(CASE(a_program_with_no_sample_of_its_own_is_kept_too),
          CASE(a_missing_perf_gets_the_command_that_installs_it),
          CASE(a_refusal_gets_the_command_that_cures_it),
          CASE(bad_usage_is_told_before_the_command_runs),
          CASE(the_command_keeps_its_input_output_and_status),
          CASE(the_real_perf_leaves_them_alone_too), CASE(each_rank_writes_its_own_file),
          CASE(it_shows_the_hotspots_and_still_places_them_after_an_edit_and_a_build))
