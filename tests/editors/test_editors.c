// Runs the Vim scripts beside this file in real editors. $VIM_PROGRAM and $NVIM_PROGRAM name others
// than those on the PATH.
#include "../lsp/project.h"
#include "support.h"

#include "ovannotate/base/files.h"

#include <stdlib.h>
#include <sys/stat.h>

static void run_script(const char *variable, const char *editor, const char *script)
{
    project_enter();
    write_file("second.txt", second_report);
    // Vim quits when its input ends.
    REQUIRE(mkfifo("../keyboard", 0600) == 0);
    const char *home = path_resolve(arena, ".."), *program = getenv(variable);
    Outcome outcome = run_program(
        WORDS("sh", "-c", "exec timeout 180 env \"$@\" 0<>../keyboard", "sh",
              arena_printf(arena, "HOME=%s", home), "LC_ALL=C.UTF-8",
              "XDG_CACHE_HOME=", arena_printf(arena, "OVANNOTATE=%s", ovannotate_path()),
              arena_printf(arena, "TEST_SCRIPT=%s", script), program ? program : editor, "-N", "-n",
              "-i", "NONE", "-u", project_path("tests/editors/harness.vim"),
              same_string(editor, "nvim") ? "--headless" : "--not-a-term"),
        NULL);
    if (outcome.status != 0)
        test_fail("status %d\n%s%s", outcome.status, outcome.out, outcome.err);
    assert_string_equal(read_file("../failures"), "");
}

TEST(the_plugin_works_in_vim)
{
    run_script("VIM_PROGRAM", "vim", "plugin.vim");
}

TEST(the_plugin_works_in_neovim)
{
    run_script("NVIM_PROGRAM", "nvim", "plugin.vim");
}

TEST(the_server_works_with_neovim_s_client)
{
    run_script("NVIM_PROGRAM", "nvim", "client.vim");
}

TEST(fixes_are_applied_in_vim)
{
    run_script("VIM_PROGRAM", "vim", "fixes.vim");
}

TEST(fixes_are_applied_in_neovim)
{
    run_script("NVIM_PROGRAM", "nvim", "fixes.vim");
}

RUN_TESTS(CASE(the_plugin_works_in_vim), CASE(the_plugin_works_in_neovim),
          CASE(the_server_works_with_neovim_s_client), CASE(fixes_are_applied_in_vim),
          CASE(fixes_are_applied_in_neovim))
