// The cases in data/ have made-up timings. Their keys give each row's accepted places.
#include "analysis.h"

#include <stdlib.h>
#include <string.h>

static void check_row(const Hotspots *hotspots, char *fields)
{
    long line = strtol(strsep(&fields, "\t"), NULL, 10);
    const char *need = strsep(&fields, "\t"), *accepted = strsep(&fields, "\t");
    // The header is line 1, and each later line is a row.
    const Site *site = site_of_row(hotspots, (size_t)line - 2);
    if (!site && same_string(need, "must"))
        test_fail("%s is unplaced", fields);
    if (site)
        assert_contains(arena_printf(arena, "|%s|", accepted),
                        arena_printf(arena, "|%s:%u|", site->file->path, site->header.start.line));
}

static void check_case(const char *name)
{
    const char *folder = project_path(arena_printf(arena, "tests/locate/data/%s", name));
    const Hotspots *hotspots = ANALYSE(path_join(arena, folder, "report.txt"), "--src",
                                       path_join(arena, folder, "src"), "--all");
    char *lines = arena_strdup(arena, read_file(path_join(arena, folder, "key.tsv")));
    size_t checked = 0;
    for (strsep(&lines, "\n"); lines && *lines; checked++)
        check_row(hotspots, strsep(&lines, "\n"));
    assert_int_equal(checked, hotspots->profile->rows.count);
}

TEST(same_name)
{
    check_case("same-name");
}

TEST(inlined)
{
    check_case("inlined");
}

TEST(hidden_pragmas)
{
    check_case("hidden-pragmas");
}

TEST(edited_since)
{
    check_case("edited-since");
}

TEST(odd_bytes)
{
    check_case("odd-bytes");
}

TEST(overloads)
{
    check_case("overloads");
}

TEST(fortran_forms)
{
    check_case("fortran-forms");
}

RUN_TESTS(CASE(same_name), CASE(inlined), CASE(hidden_pragmas), CASE(edited_since), CASE(odd_bytes),
          CASE(overloads), CASE(fortran_forms))
