#include "history.h"

#include <stdio.h>
#include <stdlib.h>

#define KERNEL "app/kernel.c"

static json_object *since(const char *base)
{
    return ANALYSE("--src", "app", "--profiled-at", "profiled", "--diff", base);
}

// "kind path:line" of each shown site, with its changed line.
static const char *touched_since(const char *base)
{
    json_object *result = since(base);
    Strings sites = {0};
    for (size_t i = 0; i < JSON_LENGTH(result, "/sites"); i++) {
        json_object *site = json_at(result, "/sites/%zu", i);
        ARRAY_PUSH(arena, &sites,
                   arena_printf(arena, "%s %s:%d", JSON_STRING(site, "/kind"),
                                JSON_STRING(site, "/path"), JSON_INT(site, "/changed_line")));
    }
    return join_strings(arena, &sites, ", ");
}

TEST(gives_exactly_the_edited_loop_at_its_new_line)
{
    history_start();
    edit(KERNEL, "void smooth", "// One\n// two\n// three\nvoid smooth");
    commit_all();
    GIT("mv", KERNEL, "app/solver.c");
    commit_all();
    edit("app/solver.c", "int i = 0; i < n", "int i = 1; i < n");
    commit_all();
    assert_string_equal(touched_since("profiled"), "function solver.c:6, loop solver.c:6");
    const char *annotations = RUN(ovannotate_path(), "report.txt", "--src", "app", "--profiled-at",
                                  "profiled", "--diff", "profiled", "--format", "github");
    assert_contains(annotations, "file=app/solver.c,line=6,");
    assert_lacks(annotations, "multiply");
}

TEST(a_change_elsewhere_shows_nothing)
{
    history_start();
    assert_true(JSON_LENGTH(ANALYSE("--src", "app"), "/hints") > 0);
    edit("app/main.c", "return 0", "return 1");
    edit(KERNEL, "    w[0] = 0;\n", "");
    assert_string_equal(touched_since("HEAD"), "");
    assert_int_equal(JSON_LENGTH(since("HEAD"), "/hints"), 0);
    assert_int_equal(JSON_LENGTH(since("HEAD"), "/unplaced"), 0);
}

TEST(sites_point_at_the_changed_line)
{
    history_start();
    edit(KERNEL, "        w[row] = sum;", "\n        w[row] += sum;");
    assert_string_equal(touched_since("HEAD"), "region kernel.c:20, loop kernel.c:20");
}

TEST(sites_and_hints_keep_their_own_positions)
{
    history_start();
    json_object *before = ANALYSE("--src", "app");
    edit(KERNEL, "w[row] = sum", "w[row] += sum");
    json_object *site = json_at(since("HEAD"), "/sites/0");
    assert_int_equal(JSON_INT(site, "/line"), 14);
    assert_int_equal(JSON_INT(site, "/changed_line"), 19);
    assert_int_equal(JSON_INT(site, "/hints/0/line"), 14);
    assert_null(json_object_object_get(json_at(before, "/sites/0"), "changed_line"));
    assert_contains(RUN(ovannotate_path(), "report.txt", "--diff", "HEAD", "--format", "quickfix"),
                    "kernel.c:19:9: warning");
}

TEST(a_deletion_touches_what_held_it)
{
    history_start();
    edit(KERNEL, "        w[row] = sum;\n", "");
    assert_string_equal(touched_since("HEAD"), "region kernel.c:18, loop kernel.c:18");
}

TEST(a_change_in_a_region_leaves_its_serial_function_alone)
{
    history_start();
    edit("report.txt", "○gomp", "○multiply\texec\t1\t1\t0.1\t1\t0\n○gomp");
    edit(KERNEL, "w[row] = sum", "w[row] += sum");
    assert_string_equal(touched_since("HEAD"), "region kernel.c:19, loop kernel.c:19");
    edit(KERNEL, "w[0] = 0", "w[0] = 1");
    assert_contains(touched_since("HEAD"), "function kernel.c:13");
}

TEST(a_pragma_touches_the_loop_below_it)
{
    history_start();
    edit(KERNEL, NEIGHBOUR, "#pragma omp simd\n" NEIGHBOUR);
    assert_string_equal(touched_since("HEAD"), "function kernel.c:6, loop kernel.c:7");
    commit_all();
    edit(KERNEL, "#pragma omp simd\n", "");
    assert_string_equal(touched_since("HEAD"), "function kernel.c:5, loop kernel.c:6");
}

TEST(a_rename_alone_touches_nothing)
{
    history_start();
    assert_int_equal(rename(KERNEL, "app/solver.c"), 0);
    assert_string_equal(touched_since("HEAD"), "");
}

TEST(a_new_file_is_touched_throughout)
{
    history_start();
    GIT("rm", "--quiet", "--cached", KERNEL);
    GIT("commit", "--quiet", "--message", "forget");
    assert_int_equal(JSON_LENGTH(since("HEAD"), "/sites"), 6);
}

TEST(what_the_base_branch_gained_since_is_not_the_change)
{
    history_start();
    edit(KERNEL, "* v[k]", "/ v[k]");
    commit_all();
    GIT("switch", "--quiet", "--create", "feature", "profiled");
    edit(KERNEL, "0.5 * y[i]", "0.4 * y[i]");
    commit_all();
    assert_string_equal(touched_since("main"), "function kernel.c:7, loop kernel.c:7");
}

TEST(a_gate_only_sees_what_is_touched)
{
    history_start();
    edit(KERNEL, "0.5 * y[i]", "0.4 * y[i]");
    assert_int_equal(OVANNOTATE("report.txt", "--diff", "HEAD", "--fail-on", "imbalance").status,
                     0);
    edit(KERNEL, "* v[k]", "/ v[k]");
    assert_int_equal(OVANNOTATE("report.txt", "--diff", "HEAD", "--fail-on", "imbalance").status,
                     1);
}

TEST(ignores_how_the_user_likes_diffs)
{
    history_start();
    write_file(".gitattributes", "*.c diff=loud eol=crlf\n");
    GIT("checkout-index", "--force", KERNEL);
    edit(KERNEL, "void smooth", "\r\nvoid smooth");
    edit(KERNEL, "0.5 * y[i]", "0.4 * y[i]");
    assert_int_equal(rename(KERNEL, "app/é*.c"), 0);
    const char *const *settings =
        WORDS("color.ui", "always", "diff.external", "false", "diff.loud.textconv", "false",
              "diff.loud.binary", "true", "diff.noprefix", "true", "diff.context", "9",
              "diff.interHunkContext", "30", "diff.renames", "false", "diff.renameLimit", "1",
              "diff.relative", "true", "diff.orderFile", "absent", "core.quotePath", "true",
              "core.abbrev", "4", "core.splitIndex", "true");
    for (; *settings; settings += 2)
        GIT("config", settings[0], settings[1]);
    setenv("GIT_DIFF_OPTS", "--unified=9", 1);
    setenv("GIT_DIR", ".git", 1);
    assert_string_equal(touched_since("HEAD"), "function é*.c:8, loop é*.c:8");
    unsetenv("GIT_DIFF_OPTS");
    unsetenv("GIT_DIR");
}

RUN_TESTS(CASE(gives_exactly_the_edited_loop_at_its_new_line),
          CASE(a_change_elsewhere_shows_nothing), CASE(sites_point_at_the_changed_line),
          CASE(sites_and_hints_keep_their_own_positions), CASE(a_deletion_touches_what_held_it),
          CASE(a_change_in_a_region_leaves_its_serial_function_alone),
          CASE(a_pragma_touches_the_loop_below_it), CASE(a_rename_alone_touches_nothing),
          CASE(a_new_file_is_touched_throughout),
          CASE(what_the_base_branch_gained_since_is_not_the_change),
          CASE(a_gate_only_sees_what_is_touched), CASE(ignores_how_the_user_likes_diffs))
