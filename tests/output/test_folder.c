// The output folder is replaced whole, and nothing of the user's is lost.
#include "fixture.h"
#include "output/folder/replace.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// Names and contents by turns.
static bool replace_with(const char *folder, const char *const *words)
{
    FolderFiles files = {0};
    for (; *words; words += 2)
        ARRAY_PUSH(arena, &files, (FolderFile){words[0], {words[1], strlen(words[1])}});
    context->error.cause = NULL;
    return folder_replace(context, folder, &files, &(Strings){0});
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static const char *listing(const char *folder)
{
    Strings paths = lines_of(
        RUN("find", folder, "-mindepth", "1", "!", "-name", OUTPUT_MARKER, "-printf", "%P\\n"));
    ARRAY_SORT(&paths, by_name);
    return join_strings(arena, &paths, " ");
}

static Fixture *with_one_hotspot(void)
{
    Fixture *fixture = fixture_open();
    fixture_site(fixture, fixture_file(fixture, "a/relax.c", relax_source), 3, NULL, 40);
    return fixture;
}

TEST(the_folder_holds_copies_and_lists)
{
    Fixture *fixture = with_one_hotspot();
    fixture_site(fixture, fixture_file(fixture, "cold.c", relax_source), 3, NULL, 0.1)->shown =
        false;
    REQUIRE(write_folder(&fixture->output));
    assert_string_equal(listing("out"), "a a/relax.c hotspots.json hotspots.quickfix index.html");
    assert_string_equal(read_file("out/hotspots.json"), fixture_write(fixture, "json"));
    assert_string_equal(read_file("out/hotspots.quickfix"), fixture_write(fixture, "quickfix"));
    assert_string_equal(read_file("src/a/relax.c"), relax_source);
}

TEST(roots_of_one_name_do_not_collide)
{
    Fixture *fixture = with_one_hotspot();
    ARRAY_PUSH(arena, &fixture->options.tree.roots, "other/src/");
    fixture->hotspots.tree = tree_create(context, &fixture->options.tree);
    fixture_site(fixture, fixture_file(fixture, "a/relax.c", relax_source), 11, NULL, 20);
    REQUIRE(write_folder(&fixture->output));
    assert_contains(read_file("out/src/a/relax.c"), "HOT #1");
    assert_contains(read_file("out/src-2/a/relax.c"), "HOT #2");
}

TEST(a_second_run_replaces_the_first)
{
    REQUIRE(replace_with("deep/er/out/", WORDS("old/a.c", "1", "b.c", "1")));
    REQUIRE(chmod("deep/er/out", 0750) == 0);
    REQUIRE(replace_with("deep/er/out", WORDS("b.c", "2")));
    assert_string_equal(listing("deep/er"), "out out/b.c");
    assert_string_equal(read_file("deep/er/out/b.c"), "2");
    assert_string_equal(RUN("stat", "-c", "%a", "deep/er/out"), "750\n");
    assert_string_equal(warnings_text(), "");
}

TEST(only_our_own_or_an_empty_folder_is_replaced)
{
    write_file("theirs/b.c", "mine");
    assert_false(replace_with("theirs", WORDS("b.c", "1")));
    assert_contains(context->error.cause, "did not make this folder");
    assert_false(replace_with("theirs/b.c", WORDS("b.c", "1")));
    assert_contains(context->error.cause, "Not a directory");
    assert_string_equal(listing("."), "theirs theirs/b.c");
    assert_string_equal(read_file("theirs/b.c"), "mine");

    REQUIRE(mkdir("empty", 0777) == 0);
    REQUIRE(symlink("empty", "link") == 0);
    REQUIRE(replace_with("link", WORDS("b.c", "1")));
    assert_string_equal(read_file("empty/b.c"), "1");
}

TEST(what_the_user_put_in_or_changed_is_kept)
{
    REQUIRE(replace_with("out", WORDS("a/b.c", "1", "gone/c.c", "1")));
    write_file("out/notes.txt", "notes");
    write_file("out/gone/patch", "patch");
    write_file("out/a/b.c", "edited");
    write_file("out/new.c/inner", "inner");
    REQUIRE(mkdir("out/empty", 0777) == 0);
    REQUIRE(replace_with("out", WORDS("a/b.c", "2", "new.c", "2")));
    assert_contains(warnings_text(),
                    "out/a/b.c: changed since the last run, so kept as b.c.kept-1");
    write_file("out/a/b.c", "edited again");
    REQUIRE(replace_with("out", WORDS("a/b.c", "3")));

    assert_string_equal(listing("out"), "a a/b.c a/b.c.kept-1 a/b.c.kept-2 empty gone gone/patch "
                                        "new.c.kept-1 new.c.kept-1/inner notes.txt");
    assert_string_equal(read_file("out/a/b.c"), "3");
    assert_string_equal(read_file("out/a/b.c.kept-1"), "edited");
    assert_string_equal(read_file("out/a/b.c.kept-2"), "edited again");
}

TEST(nothing_is_written_outside)
{
    write_file("src/b.c", "source");
    REQUIRE(replace_with("out", WORDS("c.c", "1")));
    REQUIRE(symlink("../src", "out/a") == 0 && symlink("../src/b.c", "out/b.c") == 0);
    REQUIRE(replace_with("out", WORDS("a/b.c", "2", "b.c", "2")));
    assert_false(replace_with("out", WORDS("../../src/c.c", "3")));
    assert_contains(context->error.cause, "outside");
    assert_false(
        replace_with("out", WORDS(path_join(arena, path_resolve(arena, "src"), "c.c"), "3")));
    assert_string_equal(listing("src"), "b.c");
    assert_string_equal(read_file("src/b.c"), "source");
}

TEST(the_sources_and_the_current_folder_are_refused)
{
    Fixture *fixture = with_one_hotspot();
    write_file("src/" OUTPUT_MARKER, "");
    fixture->options.output.folder = "src/a/..";
    assert_false(write_folder(&fixture->output));
    assert_contains(context->error.cause, "would replace the sources");

    context->error.cause = NULL;
    fixture->options.output.folder = ".";
    REQUIRE(mkdir("empty", 0777) == 0 && chdir("empty") == 0);
    bool written = write_folder(&fixture->output);
    REQUIRE(chdir("..") == 0);
    assert_false(written);
    assert_contains(context->error.cause, "current folder");
}

// The wait status of a run that may write no file of over 500 bytes.
static int replace_without_room(void (*on_full)(int))
{
    pid_t child = fork();
    if (child == 0) {
        signal(SIGXFSZ, on_full);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){500, 500});
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        bool replaced =
            replace_with("out", WORDS("a.c", "2", "b.c", arena_printf(arena, "%1000s", "")));
        _exit(!replaced && strstr(context->error.cause, "cannot write b.c") ? 2 : 0);
    }
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child);
    return status;
}

TEST(a_full_disk_or_a_kill_leaves_the_earlier_output)
{
    REQUIRE(replace_with("out", WORDS("a.c", "1")));
    assert_int_equal(WEXITSTATUS(replace_without_room(SIG_IGN)), 2);
    assert_string_equal(listing("."), "out out/a.c");
    assert_int_equal(WTERMSIG(replace_without_room(SIG_DFL)), SIGXFSZ);
    assert_string_equal(listing("out"), "a.c");
    assert_string_equal(read_file("out/a.c"), "1");

    REQUIRE(replace_with("out", WORDS("a.c", "3")));
    assert_string_equal(listing("."), "out out/a.c");
}

static void interrupt(__attribute__((unused)) int number)
{
    raise(SIGTERM);
}

TEST(an_interrupt_while_writing_leaves_no_work_folder)
{
    REQUIRE(replace_with("out", WORDS("a.c", "1")));
    assert_int_equal(WTERMSIG(replace_without_room(interrupt)), SIGTERM);
    assert_string_equal(listing("."), "out out/a.c");
}

TEST(a_kill_between_two_renames_is_undone)
{
    REQUIRE(replace_with("out", WORDS("a.c", "1")));
    write_file("out/notes", "notes");
    REQUIRE(mkdir(".out.ovannotate-work", 0777) == 0 &&
            rename("out", ".out.ovannotate-work/old") == 0);
    REQUIRE(replace_with("out", WORDS("b.c", "2")));
    assert_string_equal(listing("."), "out out/b.c out/notes");
}

TEST(runs_at_once_take_turns)
{
    enum { RUNS = 6, ROUNDS = 20 };
    for (int i = 0; i < RUNS; i++) {
        if (fork() != 0)
            continue;
        const char *text = arena_printf(arena, "%d", i);
        bool replaced = true;
        for (int round = 0; round < ROUNDS; round++)
            replaced &= replace_with("out", WORDS("a.c", text, "b.c", text));
        _exit(!replaced);
    }
    for (int i = 0, status = 0; i < RUNS; i++) {
        wait(&status);
        assert_int_equal(status, 0);
    }
    assert_string_equal(listing("."), "out out/a.c out/b.c");
    assert_string_equal(read_file("out/a.c"), read_file("out/b.c"));
}

RUN_TESTS(CASE(the_folder_holds_copies_and_lists), CASE(roots_of_one_name_do_not_collide),
          CASE(a_second_run_replaces_the_first), CASE(only_our_own_or_an_empty_folder_is_replaced),
          CASE(what_the_user_put_in_or_changed_is_kept), CASE(nothing_is_written_outside),
          CASE(the_sources_and_the_current_folder_are_refused),
          CASE(a_full_disk_or_a_kill_leaves_the_earlier_output),
          CASE(an_interrupt_while_writing_leaves_no_work_folder),
          CASE(a_kill_between_two_renames_is_undone), CASE(runs_at_once_take_turns))
