#include "analysis.h"

#include "ovannotate/hints/hints.h"
#include "ovannotate/output/output.h"

#include <string.h>

static void check_refusal(Outcome outcome, const char *cause)
{
    assert_int_equal(outcome.status, 2);
    assert_string_equal(outcome.out, "");
    assert_contains(outcome.err, cause);
    assert_false(is_folder("ovannotate-out"));
}

static void write_application(void)
{
    write_file(
        "src/a.c",
        "void relax(int *a, int n)\n{\n    for (int i = 0; i < n; i++)\n        a[i] = 1;\n}\n");
    REPORT("►relax;;90", "○Loop 1 - a.c:3-4 - exec;;90", "○lost;;10", "○main;;0");
}

TEST(bad_input_names_its_cause)
{
    write_application();
    write_file("empty.txt", "");
    write_file("prices.txt", "Fruit\tPrice\napple\t3\n");
    write_file("other/b.c", "int main(void) {}\n");
    check_refusal(OVANNOTATE("missing.txt"), "missing.txt: cannot read the report: No such file");
    check_refusal(OVANNOTATE("empty.txt"), "empty.txt: the report is empty");
    check_refusal(OVANNOTATE("prices.txt"), "MAQAO");
    check_refusal(OVANNOTATE("report.txt", "--src", "nowhere"), "nowhere");
    check_refusal(
        OVANNOTATE("report.txt", "--src", "other"),
        "no row could be placed under --src other; for the hottest, relax: no function relax");
}

TEST(bad_usage_names_its_cause)
{
    static const char *const cases[][3] = {
        {"--colour", "never", "unknown option '--colour'"},
        {"--all", "--top", "--top needs a value"},
        {"--top", "0", "whole number"},
        {"--min-percent", "lots", "takes a percentage"},
        {"--sort", "name", "time, coverage or gain"},
        {"--format", "xml", "quickfix"},
        {"--disable", "serial,typo", "no rule 'typo'"},
        {"--explain", "typo", "no rule 'typo'"},
        {"--fail-on=serial", "--no-hints", "could never trip"},
        {"--sort=gain", "--no-hints", "needs the hints"},
        {"--format=json", "-oout", "standard output only"},
    };
    write_application();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_refusal(OVANNOTATE("report.txt", cases[i][0], cases[i][1]), cases[i][2]);
    check_refusal(OVANNOTATE("--all"), "no report given");
}

TEST(a_pipe_gets_entries_and_standard_error_the_rest)
{
    write_application();
    Outcome outcome =
        run_program(WORDS(ovannotate_path(), "-", "--src", "src"), read_file("report.txt"));
    assert_int_equal(outcome.status, 0);
    assert_true(starts_with(outcome.out, "src/a.c:1:6: warning: #1 function relax"));
    assert_contains(outcome.err, "not placed: lost");
    assert_contains(outcome.err, "90.0% placed");
    assert_string_equal(read_file("ovannotate-out/hotspots.quickfix"), outcome.out);
}

TEST(a_format_writes_no_folder_and_colour_is_asked_for)
{
    write_application();
    assert_lacks(OVANNOTATE("report.txt", "--format", "terminal").out, "\033[");
    assert_contains(OVANNOTATE("report.txt", "--format", "terminal", "--color", "always").out,
                    "\033[");
    assert_false(is_folder("ovannotate-out"));
}

TEST(a_full_standard_output_is_an_error)
{
    write_application();
    Outcome outcome = run_program(
        WORDS("sh", "-c", "\"$0\" report.txt --format json >/dev/full", ovannotate_path()), NULL);
    check_refusal(outcome, "standard output: No space left");
}

TEST(the_output_does_not_depend_on_the_threads)
{
    static const char *const corpora[] = {"sparse", "stencil", "forall", "heat"};
    for (size_t i = 0; i < COUNT_OF(corpora); i++) {
        const char *report = project_path(arena_printf(arena, "corpora/%s/report.txt", corpora[i]));
        const char *tree = project_path(arena_printf(arena, "corpora/%s/src", corpora[i]));
        Outcome one = OVANNOTATE(report, "--src", tree, "--all", "--format", "json", "-j1");
        Outcome many = OVANNOTATE(report, "--src", tree, "--all", "--format", "json", "-j7");
        assert_int_equal(one.status, 0);
        assert_string_equal(one.out, many.out);
        assert_string_equal(one.err, many.err);
    }
}

TEST(each_rule_is_explained_and_documented)
{
    const char *list = RUN(ovannotate_path(), "--explain", "all"),
               *manual = read_file(project_path("docs/hints.md"));
    for (size_t i = 0; i < rule_count(); i++) {
        const Rule *rule = rule_at(i);
        const char *explanation = RUN(ovannotate_path(), "--explain", rule->name);
        assert_contains(list, rule->summary);
        assert_contains(explanation, "\nBefore:\n    ");
        assert_contains(explanation, "\nAfter:\n    ");
        assert_contains(manual, arena_printf(arena, "| `%s` | %s |", rule->name, rule->summary));
    }
}

static const char *complete(const char *previous, const char *current)
{
    static const char script[] = "source \"$0\"; _ovannotate \"$@\"; echo \"${COMPREPLY[*]} \"";
    return RUN("bash", "-c", script, project_path("scripts/completion/ovannotate.bash"),
               ovannotate_path(), current, previous);
}

TEST(the_manual_and_the_completions_have_every_option)
{
    const char *help = RUN(ovannotate_path(), "--help"),
               *manual = read_file(project_path("docs/man/ovannotate.1"));
    const char *zsh = read_file(project_path("scripts/completion/_ovannotate")),
               *bash = complete("x", "--");
    assert_contains(help, "--src DIR");
    for (const char *at = help; (at = strstr(at + 1, " --"));) {
        const char *option =
            arena_strndup(arena, at + 1, strspn(at + 1, "-abcdefghijklmnopqrstuvwxyz"));
        assert_contains(manual, arena_printf(arena, "Fl %s", option + 1));
        assert_contains(zsh, option);
        assert_contains(bash, option);
    }
    for (size_t i = 0; i < writer_count(); i++) {
        assert_contains(help, writer_at(i)->name);
        assert_contains(zsh, writer_at(i)->name);
        assert_contains(complete("--format", ""), writer_at(i)->name);
    }
    assert_string_equal(complete("--explain", "imb"), "imbalance \n");
    assert_string_equal(RUN(ovannotate_path(), "--version"), "ovannotate " OVANNOTATE_VERSION "\n");
    assert_string_equal(RUN(ovannotate_path(), "lsp", "-h"), help);
}

RUN_TESTS(CASE(bad_input_names_its_cause), CASE(bad_usage_names_its_cause),
          CASE(a_pipe_gets_entries_and_standard_error_the_rest),
          CASE(a_format_writes_no_folder_and_colour_is_asked_for),
          CASE(a_full_standard_output_is_an_error), CASE(the_output_does_not_depend_on_the_threads),
          CASE(each_rule_is_explained_and_documented),
          CASE(the_manual_and_the_completions_have_every_option))
