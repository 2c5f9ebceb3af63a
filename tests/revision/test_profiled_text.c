// Finding the profiled text in git, with no option given.
#include "history.h"

#include "ovannotate/base/files.h"

#include <stdlib.h>

#define KERNEL "app/kernel.c"
#define UNMOVED "kernel.c:3 kernel.c:6 kernel.c:15 kernel.c:17"
#define DELETED "gone kernel.c:3 kernel.c:12 kernel.c:14"

static void set_clock(const char *time)
{
    setenv("GIT_COMMITTER_DATE", time, 1);
}

// The sources were committed in 2020 and profiled in 2021. What a test does next comes later.
static void start(void)
{
    set_clock("2020-01-01T00:00:00Z");
    history_start();
    RUN("touch", "-d", "2020-01-01", KERNEL, "app/main.c");
    RUN("touch", "-d", "2021-01-01", "report.txt");
    set_clock("2022-01-01T00:00:00Z");
}

static const char *loops_of(json_object *result)
{
    Strings places = {0};
    for (int id = 1; id <= 4; id++)
        ARRAY_PUSH(arena, &places, loop_place(result, id));
    return join_strings(arena, &places, " ");
}

static const char *loops(void)
{
    return loops_of(ANALYSE("--src", "app"));
}

TEST(a_deleted_loop_is_gone_and_an_edited_one_says_so)
{
    start();
    edit(KERNEL, HOT_LOOP, "");
    assert_string_equal(loops(), DELETED);
    edit(KERNEL, "0.5 * y[i]", "0.25 * y[i]");
    assert_string_equal(loops(), "gone kernel.c:3* kernel.c:12 kernel.c:14");
    assert_contains(OVANNOTATE("report.txt", "--src", "app").err, "its text in HEAD is taken");
}

TEST(an_outer_loop_is_not_taken_for_a_copy_of_its_inner_one)
{
    static const char inner[] =
        "        for (int k = 0; k < n; k++) { sum += a[row * n + k] * v[k]; low = fmin(low, v[k] "
        "- a[k]); high = fmax(high, v[k] / a[k + 1]); w[k] -= scale(sum, low, high, row); }\n";
    start();
    set_clock("2020-06-01T00:00:00Z");
    edit(KERNEL,
         "        double sum = 0;\n        for (int k = 0; k < n; k++)\n            sum += a[row * "
         "n + k] * v[k];\n        w[row] = sum;\n",
         arena_printf(arena, "\n%s\n\n", inner));
    edit("report.txt", "17-18", "17-17");
    edit("report.txt", "15-19", "15-17");
    commit_all();
    RUN("touch", "-d", "2021-01-01", "report.txt");
    edit(KERNEL, inner, arena_printf(arena, "%s%s", inner, inner));
    assert_string_equal(loop_place(ANALYSE("--src", "app"), 3), "kernel.c:15*");
}

TEST(follows_edits_that_were_committed_and_files_that_were_renamed)
{
    start();
    edit(KERNEL, HOT_LOOP, "");
    commit_all();
    assert_string_equal(loops(), DELETED);
    GIT("mv", KERNEL, "app/solver.c");
    assert_string_equal(loops(), "gone solver.c:3 solver.c:12 solver.c:14");
}

// The commit before the run has one line more than what was profiled.
static void start_with_uncommitted_edit(void)
{
    start();
    set_clock("2020-06-01T00:00:00Z");
    edit(KERNEL, "void smooth", "// to do\nvoid smooth");
    commit_all();
    set_clock("2022-01-01T00:00:00Z");
    edit(KERNEL, "// to do\n", "");
}

TEST(a_run_on_uncommitted_edits_is_not_placed_on_head)
{
    start_with_uncommitted_edit();
    assert_string_equal(loops(), UNMOVED); // saved again after the run: the lines tell
    commit_all();
    edit(KERNEL, "0.5 * x[i]", "0.25 * x[i]");
    RUN("touch", "-d", "2020-12-01", KERNEL);
    assert_string_equal(loops(), UNMOVED);
    assert_lacks(OVANNOTATE("report.txt", "--src", "app").err, "warning");
}

TEST(a_run_on_edits_that_were_committed_afterwards_is_placed_on_that_commit)
{
    start_with_uncommitted_edit();
    commit_all();
    edit(KERNEL, "void smooth", "\n\n\nvoid smooth");
    commit_all();
    assert_string_equal(loops(), "kernel.c:6 kernel.c:9 kernel.c:18 kernel.c:20");
}

TEST(a_fresh_clone_is_taken_as_it_is_unless_an_earlier_commit_fits_better)
{
    start();
    edit(KERNEL, "0.5 * x[i]", "0.25 * x[i]");
    commit_all();
    GIT("clone", "--quiet", ".", "fresh");
    assert_string_equal(loops_of(ANALYSE("--src", "fresh/app")), UNMOVED);
    edit(KERNEL, "void smooth", "\n\n\nvoid smooth");
    commit_all();
    GIT("clone", "--quiet", ".", "later");
    assert_string_equal(loop_place(ANALYSE("--src", "later/app"), 2), "kernel.c:9");
}

TEST(each_compared_report_has_its_own_text)
{
    start();
    edit(KERNEL, HOT_LOOP, "");
    write_file("after.txt", "Name\tModule\tCoverage after (%)\n►smooth\texec\t20\n"
                            "○Loop 9 - kernel.c:3-4 - exec\t\t20\n");
    json_object *result = ANALYSE("after.txt", "--src", "app", "--all");
    assert_string_equal(loops_of(result), DELETED);
    assert_string_equal(loop_place(result, 9), "kernel.c:3");
}

TEST(the_lines_of_map_are_those_of_the_working_tree)
{
    start();
    edit(KERNEL, HOT_LOOP, "\n");
    assert_string_equal(loop_place(ANALYSE("--src", "app", "--map", "loop:1=kernel.c:4"), 1),
                        "kernel.c:4");
}

TEST(git_is_not_run_when_no_file_changed)
{
    start();
    write_file("bin/git", "#!/bin/sh\n: >ran\n");
    RUN("chmod", "+x", "bin/git");
    const char *path = arena_printf(arena, "PATH=%s", path_resolve(arena, "bin"));
    RUN("env", path, ovannotate_path(), "report.txt", "--src", "app");
    assert_false(is_regular_file("ran"));
    RUN("touch", KERNEL);
    RUN("env", path, ovannotate_path(), "report.txt", "--src", "app");
    assert_true(is_regular_file("ran"));
}

static void name_programs(const char *repository, const char *mark)
{
    for (const char *const *key = WORDS("filter.a.clean", "filter.b.process", "core.fsmonitor",
                                        "diff.a.textconv", "diff.external", "gpg.program");
         *key; key++)
        GIT("-C", repository, "config", *key, mark);
    GIT("-C", repository, "config", "filter.a.required", "true");
    write_file(path_join(arena, repository, ".gitattributes"),
               "*.c filter=a diff=a\nmain.c filter=b\n");
}

TEST(runs_nothing_that_the_configuration_names)
{
    start();
    const char *marker = path_join(arena, path_resolve(arena, "."), "marker");
    const char *mark = arena_printf(arena, "touch '%s'; cat", marker);
    write_file("app/lib/part.c", "int part;\n");
    GIT("-C", "app/lib", "init", "--quiet");
    GIT("-C", "app/lib", "add", "part.c");
    GIT("-C", "app/lib", "commit", "--quiet", "--message", "part");
    GIT("submodule", "--quiet", "add", "./app/lib", "app/lib");
    commit_all();
    name_programs(".", mark);
    name_programs("app/lib", mark);
    RUN("touch", "app/main.c", "app/lib/part.c");
    edit(KERNEL, HOT_LOOP, "");
    assert_string_equal(loops(), DELETED);
    assert_string_equal(loop_place(ANALYSE("--src", "app", "--diff", "HEAD"), 1), "gone");
    assert_false(is_regular_file(marker));
    GIT("config", "filter.x=y.clean", mark);
    assert_contains(OVANNOTATE("report.txt", "--diff", "HEAD").err, "cannot be switched off");
}

TEST(a_partial_clone_fetches_nothing_unasked)
{
    start();
    edit(KERNEL, "void smooth", "\n\n\nvoid smooth");
    commit_all();
    GIT("config", "uploadpack.allowFilter", "true");
    const char *here = path_resolve(arena, ".");
    GIT("clone", "--quiet", "--filter=blob:none", arena_printf(arena, "file://%s", here),
        "partial");
    GIT("-C", "partial", "config", "remote.origin.uploadpack",
        arena_printf(arena, "touch '%s/marker'; git-upload-pack", here));
    assert_int_equal(OVANNOTATE("report.txt", "--src", "partial/app").status, 0);
    assert_false(is_regular_file("marker"));
}

RUN_TESTS(CASE(a_deleted_loop_is_gone_and_an_edited_one_says_so),
          CASE(an_outer_loop_is_not_taken_for_a_copy_of_its_inner_one),
          CASE(follows_edits_that_were_committed_and_files_that_were_renamed),
          CASE(a_run_on_uncommitted_edits_is_not_placed_on_head),
          CASE(a_run_on_edits_that_were_committed_afterwards_is_placed_on_that_commit),
          CASE(a_fresh_clone_is_taken_as_it_is_unless_an_earlier_commit_fits_better),
          CASE(each_compared_report_has_its_own_text),
          CASE(the_lines_of_map_are_those_of_the_working_tree),
          CASE(git_is_not_run_when_no_file_changed),
          CASE(runs_nothing_that_the_configuration_names),
          CASE(a_partial_clone_fetches_nothing_unasked))
