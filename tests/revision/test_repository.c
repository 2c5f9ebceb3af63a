// Repositories and revisions that cannot be used, and paths from a repository's root.
#include "history.h"

#include "ovannotate/base/files.h"
#include "ovannotate/revision/revision.h"

#include <unistd.h>

static void assert_refused(const char *root, const char *revision, const char *cause)
{
    for (const char *const *flag = WORDS("--profiled-at", "--diff"); *flag; flag++) {
        const char *option = arena_printf(arena, "%s=%s", *flag, revision);
        Outcome outcome = OVANNOTATE("report.txt", "--src", root, option, "--format", "json");
        assert_int_equal(outcome.status, 2);
        assert_string_equal(outcome.out, "");
        assert_contains(outcome.err, *flag);
        assert_contains(outcome.err, cause);
    }
}

TEST(bad_revisions_are_named)
{
    history_start();
    assert_refused("app", "v9", "v9: git knows no such commit");
    assert_refused("app", "HEAD:app", "no such commit");
    assert_refused("app", "main...HEAD", "not a range");
    assert_refused("app", "--output=written", "needs a git revision");
    assert_false(is_regular_file("written"));
}

TEST(a_folder_without_a_repository_is_named)
{
    history_start();
    RUN("rm", "-rf", ".git");
    assert_refused("app", "HEAD", "not in a git repository");
}

TEST(missing_git_is_named)
{
    history_start();
    Outcome outcome = run_program(
        WORDS("env", "PATH=/nonexistent", ovannotate_path(), "report.txt", "--diff", "HEAD"), NULL);
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, "cannot run git");
}

TEST(a_shallow_clone_is_told_to_fetch)
{
    history_start();
    edit("app/main.c", "return 0", "return 1");
    commit_all();
    GIT("clone", "--quiet", "--depth=1", "--no-local", ".", "shallow");
    assert_refused("shallow", "HEAD~1", "git fetch --unshallow");

    GIT("-C", "shallow", "fetch", "--quiet", "--depth=1", "origin", "tag", "profiled");
    Outcome outcome = OVANNOTATE("report.txt", "--src", "shallow", "--diff", "profiled");
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, "shares no history with HEAD; this clone is shallow");
}

TEST(a_second_root_need_not_have_the_revision)
{
    history_start();
    write_file("library/util.c", "int util;\n");
    GIT("-C", "library", "init", "--quiet");
    Outcome outcome =
        OVANNOTATE("report.txt", "--src", "library", "--src", "app", "--profiled-at", "profiled");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.err, "library: --profiled-at profiled");
    assert_contains(outcome.out, "app/kernel.c:1:");
}

static const char *repository_path(const char *root, const char *path)
{
    SourceFile file = {root, path, path_join(arena, root, path)};
    return revision_repository_path(context, &file);
}

TEST(paths_start_at_the_repository)
{
    write_file("project/.git", "gitdir: elsewhere\n");
    write_file("project/src/a.c", "");
    write_file("project/src/submodule/.git", "gitdir: elsewhere\n");
    write_file("project/src/submodule/b.c", "");
    write_file("loose/c.c", "");
    assert_int_equal(symlink("project/src", "link"), 0);
    assert_int_equal(symlink("../../loose/c.c", "project/src/out.c"), 0);

    assert_string_equal(repository_path("./project/src/", "a.c"), "src/a.c");
    assert_string_equal(repository_path("link", "a.c"), "src/a.c");
    assert_string_equal(repository_path(".", "project/src/a.c"), "src/a.c");
    assert_string_equal(repository_path("project", "src/submodule/b.c"), "src/submodule/b.c");
    assert_string_equal(repository_path("project", "src/out.c"), "src/out.c");
    assert_string_equal(repository_path(path_resolve(arena, "loose"), "c.c"), "loose/c.c");
}

RUN_TESTS(CASE(bad_revisions_are_named), CASE(a_folder_without_a_repository_is_named),
          CASE(missing_git_is_named), CASE(a_shallow_clone_is_told_to_fetch),
          CASE(a_second_root_need_not_have_the_revision), CASE(paths_start_at_the_repository))
