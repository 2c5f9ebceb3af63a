// Input as builds, spreadsheets and logs really leave it. The timings are made up.
#include "support.h"

#include "ovannotate/base/files.h"
#include "ovannotate/symbols/symbol.h"

#include <string.h>

#define HEADER \
    "Name\tModule\tCoverage (%)\tMax Time Over Threads (s)\tNb Threads\tCompilation Options\n"
#define PICK "►pick\tapp\t60\t6\t1\n"
#define OUTER "►Loop 1 - k.c:3-5 - app\t\t5\t0.5\t1\n"
#define INNER "○Loop 2 - k.c:4-5 - app\t\t55\t5.5\t1\n"
#define COPY "►copy\tapp\t40\t4\t1\n"
#define COPY_LOOP "○Loop 3 - k.c:9-10 - app\t\t39\t3.9\t1\n"

static void write_application(const char *head, const char *statement)
{
    write_file(
        "src/k.c",
        arena_printf(arena,
                     "%s\nvoid pick(int n, const int *p, double *restrict a) {\n"
                     "for (int k = 0; k < n; k++)\nfor (int i = 0; i < n; i++) {\n%s\n}\n}\n"
                     "void copy(int n, double *a) {\nfor (int i = 0; i < n; i++)\na[i] = i;\n}\n",
                     head, statement));
    write_file("report.txt", HEADER PICK OUTER INNER COPY COPY_LOOP);
}

static const char *entries_of(const char *report)
{
    return RUN(ovannotate_path(), report, "--src", "src", "--format", "quickfix", "--no-hints");
}

TEST(a_sorted_table_is_refused)
{
    write_application("", "a[i] += p[i];");
    const char *const tables[] = {HEADER PICK COPY INNER COPY_LOOP OUTER,
                                  HEADER OUTER COPY_LOOP COPY INNER PICK,
                                  HEADER COPY OUTER INNER COPY_LOOP PICK};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        write_file("sorted.txt", tables[i]);
        Outcome outcome = OVANNOTATE("sorted.txt", "--src", "src");
        assert_int_equal(outcome.status, 2);
        assert_contains(outcome.err, "as when the table was sorted");
    }
    // These fall from row to row as MAQAO wrote them.
    write_file("falling.txt", HEADER PICK INNER COPY COPY_LOOP);
    assert_contains(entries_of("falling.txt"), "#2 function copy");
}

TEST(question_marks_for_markers_change_nothing)
{
    write_application("", "a[i] += p[i];");
    write_file("saved.csv", "Name;Module;Coverage (%);Max Time Over Threads (s);Nb Threads\r\n"
                            "?pick;app;60;6;1\r\n?Loop 1 - k.c:3-5 - app;;5;0,5;1\r\n"
                            "?Loop 2 - k.c:4-5 - app;;55;5,5;1\r\n?copy;app;40;4;1\r\n"
                            "?Loop 3 - k.c:9-10 - app;;39;3,9;1\r\n");
    assert_string_equal(entries_of("saved.csv"), entries_of("report.txt"));
}

TEST(a_hot_row_without_a_coverage_keeps_its_rank)
{
    write_application("", "a[i] += p[i];");
    write_file("gap.txt", HEADER "►pick\tapp\t\t6\t1\n" OUTER
                                 "○Loop 2 - k.c:4-5 - app\t\t\t5.5\t1\n" COPY COPY_LOOP);
    assert_string_equal(entries_of("gap.txt"), entries_of("report.txt"));
}

TEST(a_missing_run_costs_only_that_run)
{
    write_application("", "a[i] += p[i];");
    for (int run = 0; run < 4; run++)
        if (run != 1)
            write_file(
                arena_printf(arena, "runs/shared/lprof_npsu_run_%d/lprof_functions.csv", run),
                arena_printf(arena,
                             "function_id;function_name;module;time_p;time_s\n1;pick;app;100;%d\n",
                             8 >> run));
    Outcome outcome = OVANNOTATE("runs", "--src", "src", "--format", "json");
    assert_contains(outcome.err, "lprof_npsu_run_1 is missing");
    assert_int_equal(JSON_LENGTH(parse_json(outcome.out), "/runs"), 3);
    assert_string_equal(JSON_STRING(parse_json(outcome.out), "/runs/2/name"), "run_3");
}

TEST(an_input_in_the_output_folder_is_kept)
{
    write_application("", "a[i] += p[i];");
    RUN(ovannotate_path(), "report.txt", "--src", "src");
    const char *baseline = read_file("ovannotate-out/hotspots.json");
    Outcome outcome = OVANNOTATE("ovannotate-out/hotspots.json", "report.txt", "--src", "src");
    assert_contains(outcome.err, "an input of this run, so kept as hotspots.kept-1.json");
    assert_string_equal(read_file("ovannotate-out/hotspots.kept-1.json"), baseline);
}

static void write_commands(const char *const *commands)
{
    Text list = {.arena = arena};
    for (; *commands; commands++)
        text_addf(&list, "%s{\"directory\": \"%s\", \"file\": \"../src/k.c\", \"command\": \"%s\"}",
                  list.length ? ", " : "[", path_resolve(arena, "build"), *commands);
    write_file("build/compile_commands.json", arena_printf(arena, "%s]", text_string(&list)));
}

static bool inner_loop_is_analysed(void)
{
    json_object *root = OVANNOTATE_JSON("report.txt", "--src", "src", "-p", "build");
    assert_int_equal(JSON_INT(root, "/sites/2/line"), 4);
    return json_object_object_get(json_at(root, "/sites/2"), "iterations") != NULL;
}

TEST(wrapped_flags_bring_their_macros)
{
    write_application("", "a[i] += p[STEP * i];");
    write_file("build/flags.rsp", "-O2 @more.rsp\r\n");
    write_file("build/more.rsp", "\"-DSTEP=2\" @flags.rsp");
    write_file("build/pch.h", "#define STEP 2\n");
    write_file("build/pch.h.gch", "another compiler's");
    const char *const commands[] = {
        "gcc @flags.rsp",
        "gcc -Wp,-O2,-DSTEP=2",
        "nvcc -Xcompiler=-fPIC -DSTEP=2",
        "nvcc -Xcompiler -DSTEP=2",
        "nvcc --options-file flags.rsp",
        "gcc -Winvalid-pch -include pch.h",
        "clang -Xclang -include-pch -Xclang pch.h.pch -Xclang -include -Xclang pch.h"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        write_commands(WORDS(commands[i]));
        if (!inner_loop_is_analysed())
            test_fail("%s", commands[i]);
    }
}

TEST(macros_are_unknown_where_flags_are_lost_or_differ)
{
    write_application("", "a[i] = 1;\n#ifdef CARRY\na[i] = a[i - 1];\n#endif");
    write_file("report.txt", HEADER PICK OUTER INNER);
    write_file("build/empty", "");
    write_commands(WORDS("gcc -O2"));
    assert_true(inner_loop_is_analysed());
    write_commands(WORDS("gcc -O2 @lost.rsp"));
    assert_false(inner_loop_is_analysed());
    write_commands(WORDS("gcc -O2 -include lost.h"));
    assert_false(inner_loop_is_analysed());
    write_commands(WORDS("gcc -O2", "gcc -O2 -DCARRY"));
    assert_false(inner_loop_is_analysed());
}

TEST(bool_is_a_keyword_in_c23)
{
    write_application("", "bool odd = true; a[i] += odd;");
    write_file("build/empty", "");
    write_commands(WORDS("gcc -std=gnu23"));
    assert_true(inner_loop_is_analysed());
}

TEST(remarks_survive_timestamps_and_a_torn_record)
{
    write_application("", "a[i] += p[i];");
    const char *const stamps[] = {"2026-03-01T10:20:30.1234567Z ", "[10:20:30] ",
                                  "2026-03-01T10:20:30.123456Z 01E "};
    for (size_t i = 0; i < COUNT_OF(stamps); i++) {
        write_file(
            "log.txt",
            arena_printf(arena, "%ssrc/k.c:4:1: remark: loop not vectorized: odd\n", stamps[i]));
        assert_contains(OVANNOTATE("report.txt", "--src", "src", "--remarks", "log.txt").out,
                        "[vector-remark]");
    }
    if (!HAVE_LIBYAML)
        return;
    write_file("k.opt.yaml", "--- !Missed\nPass: inline\nArgs:\n  - String: ' will not\n...\n"
                             "--- !Missed\nPass: loop-vectorize\n"
                             "DebugLoc: { File: k.c, Line: 4, Column: 1 }\n"
                             "Args:\n  - String: 'loop not vectorized: odd'\n...\n");
    Outcome outcome = OVANNOTATE("report.txt", "--src", "src", "--remarks", "k.opt.yaml");
    assert_contains(outcome.out, "[vector-remark]");
    assert_contains(outcome.err, "k.opt.yaml, line 5: not valid YAML");
}

TEST(a_name_that_explodes_stays_mangled)
{
    Text name = {.arena = arena};
    text_add(&name, "_Z1f1pIiiE");
    for (const char *digit = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *digit; digit++)
        text_addf(&name, "S_IS%c_S%c_E", *digit, *digit);
    assert_string_equal(symbol_demangle(arena, text_string(&name)), text_string(&name));
    assert_string_equal(symbol_demangle(arena, "_Z1f1pIiiES_IS0_S0_E"),
                        "f(p<int, int>, p<p<int, int>, p<int, int> >)");
}

TEST(no_text_becomes_a_log_command_or_turns_the_line_around)
{
    write_application("", "a[i] += p[i];");
    Text rows = {.arena = arena};
    text_add(&rows, HEADER PICK OUTER INNER);
    // Somewhere among these the line wraps just before the colons.
    for (int length = 1; length < 40; length++)
        text_addf(&rows, "○%.*s ::error::x ##[error] \xe2\x80\xae\xc2\x9b y\tapp\t1\t0.1\t1\n",
                  length, "::aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa");
    write_file("odd.txt", text_string(&rows));
    const char *const formats[] = {"terminal", "quickfix", "markdown", "github"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        Outcome outcome = OVANNOTATE("odd.txt", "--src", "src", "--all", "--format", formats[i]);
        char *all = arena_printf(arena, "%s%s", outcome.out, outcome.err);
        assert_contains(all, "error");
        assert_lacks(all, "##[");
        assert_lacks(all, "\xe2\x80\xae"); // NOLINT(misc-misleading-bidirectional)
        assert_lacks(all, "\xc2\x9b");
        for (const char *line; (line = strsep(&all, "\n"));) {
            line += strspn(line, " ");
            assert_false(starts_with(line, "::a") || starts_with(line, "::error"));
        }
    }
}

RUN_TESTS(CASE(a_sorted_table_is_refused), CASE(question_marks_for_markers_change_nothing),
          CASE(a_hot_row_without_a_coverage_keeps_its_rank),
          CASE(a_missing_run_costs_only_that_run), CASE(an_input_in_the_output_folder_is_kept),
          CASE(wrapped_flags_bring_their_macros),
          CASE(macros_are_unknown_where_flags_are_lost_or_differ), CASE(bool_is_a_keyword_in_c23),
          CASE(remarks_survive_timestamps_and_a_torn_record),
          CASE(a_name_that_explodes_stays_mangled),
          CASE(no_text_becomes_a_log_command_or_turns_the_line_around))
