// scripts/setup, with stand-ins for the package manager.
#include "support.h"

#include "ovannotate/base/files.h"

#include <stdlib.h>
#include <sys/stat.h>

static void write_program(const char *name, const char *body)
{
    const char *path = arena_printf(arena, "bin/%s", name);
    write_file(path, arena_printf(arena, "#!/bin/sh\n%s\n", body));
    REQUIRE(chmod(path, 0700) == 0);
}

TEST(setup_leaves_out_a_package_that_would_remove_another)
{
    write_file("project/scripts/setup", read_file(project_path("scripts/setup")));
    write_file("project/build/build.ninja", "");
    write_program("sudo", "exec \"$@\"");
    write_program("dpkg-query",
                  "case $* in *libomp-dev | *gfortran) ;; *) printf installed ;; esac");
    write_program("apt-get", "case $* in\n"
                             "*--simulate*libomp-dev*) echo 'Remv libomp-16-dev [1:16.0.6]' ;;\n"
                             "*--simulate*) ;;\n"
                             "install*) echo \"$*\" >>../installed ;;\n"
                             "esac");
    const char *path =
        arena_printf(arena, "PATH=%s:%s", path_resolve(arena, "bin"), getenv("PATH"));
    Outcome outcome =
        run_program(WORDS("env", path, "bash", "project/scripts/setup", "test"), NULL);
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.err, "libomp-dev is left out, as it would remove libomp-16-dev");
    assert_contains(read_file("installed"), "--no-remove gfortran\n");
}

RUN_TESTS(CASE(setup_leaves_out_a_package_that_would_remove_another))
