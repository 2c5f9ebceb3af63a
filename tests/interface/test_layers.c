// scripts/check-layers, on a project with a layer "low" below a layer "high".
#include "support.h"

// Checks a project in which `path` has that line as its second.
static Outcome check(const char *path, const char *line)
{
    RUN("rm", "-rf", "src", "include");
    write_file("include/ovannotate/low/low.h", "#include <stdio.h>\n");
    write_file("include/ovannotate/high/high.h", "#include \"ovannotate/low/low.h\"\n");
    write_file("src/low/secret.h", "#pragma once\n");
    write_file("src/high/parts/part.h", "#pragma once\n");
    write_file(path, arena_printf(arena, "\n%s\n", line));
    return run_program(WORDS(project_path("scripts/check-layers"), ".", "low", "high"), NULL);
}

static void require_refusal(const char *path, const char *line, const char *cause)
{
    Outcome outcome = check(path, line);
    if (outcome.status != 1)
        test_fail("%s in %s gives status %d", line, path, outcome.status);
    assert_contains(outcome.err, arena_printf(arena, "%s:2: error: ", path));
    assert_contains(outcome.err, cause);
}

TEST(own_headers_and_those_of_lower_layers_pass)
{
    assert_int_equal(check("src/high/a.c", "#include \"ovannotate/low/low.h\"").status, 0);
    assert_int_equal(check("src/high/a.c", "#include \"ovannotate/high/high.h\"").status, 0);
    assert_int_equal(check("src/high/a.c", "#include \"parts/part.h\" // a: b").status, 0);
    assert_int_equal(check("src/high/parts/a.c", "#include \"part.h\"").status, 0);
    assert_int_equal(check("src/high/a.c", "#include <sys/stat.h>").status, 0);
}

TEST(a_private_header_of_another_layer_is_refused)
{
    require_refusal("src/high/a.c", "#include \"secret.h\"", "private to low");
    require_refusal("src/high/a.c", "#include \"low/secret.h\"", "private to low");
    require_refusal("src/high/a.c", "#include \"../low/secret.h\"", "by its path");
    require_refusal("src/high/a.c", "#include <ovannotate/../../src/low/secret.h>", "by its path");
    require_refusal("include/ovannotate/low/b.h", "#include \"secret.h\"", "public header");
}

TEST(a_higher_layer_is_refused)
{
    const char *cause = "low lies below high";
    require_refusal("src/low/a.c", "#include \"ovannotate/high/high.h\"", cause);
    require_refusal("src/low/a.c", "  #  include <ovannotate/high/high.h>", cause);
    require_refusal("src/low/a.c.in", "#include \"ovannotate/high/high.h\"", cause);
    require_refusal("include/ovannotate/low/b.h", "#include \"ovannotate/high/high.h\"", cause);
}

TEST(an_include_that_hides_its_layer_is_refused)
{
    require_refusal("src/low/a.c", "#include \"./ovannotate/high/high.h\"", "by its path");
    require_refusal("src/low/a.c", "#include \"ovannotate//high/high.h\"", "by its path");
    require_refusal("src/low/a.c", "#include HIGH_HEADER", "by its path");
    require_refusal("src/other/a.c", "#include <stdio.h>", "not among the layers");
}

RUN_TESTS(CASE(own_headers_and_those_of_lower_layers_pass),
          CASE(a_private_header_of_another_layer_is_refused), CASE(a_higher_layer_is_refused),
          CASE(an_include_that_hides_its_layer_is_refused))
