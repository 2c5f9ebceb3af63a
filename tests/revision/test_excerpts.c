// Placing by the lines of source that an experiment quotes.
#include "history.h"

#include <string.h>

#define RULE \
    "\n--------------------------------------------------------------------------------\n\n"
#define HEADER "void smooth(int n, double *x, double *y)\n"
#define SMOOTH HEADER "{\n" HOT_LOOP NEIGHBOUR "}\n"

static void write_experiment(const char *functions, const char *loops, const char *quotes)
{
    write_file("xp/shared/lprof_npsu_run_0/lprof_functions.csv",
               arena_printf(arena,
                            "function_id;module;function_name;source_info;time_p;time_s;\n%s",
                            functions));
    write_file("xp/shared/lprof_npsu_run_0/lprof_loops.csv",
               arena_printf(
                   arena,
                   "loop_id;module;function_name;function_id;source_info;level;time_p;time_s;\n%s",
                   loops));
    write_file("xp/static_data/sources/fct_app_1.txt", quotes);
}

// As with gcc, the function's lines start at its brace.
static void profile_smooth(void)
{
    write_experiment(
        "1;app;smooth;k.c:2-9;90;9;\n",
        "1;app;smooth;1;k.c:3-4;Single;70;7;\n2;app;smooth;1;k.c:6-7;Single;20;2;\n",
        "/cluster/build/../app/k.c: 2 - 9" RULE "2: {\n"
        "3:     for (int i = 0; i < n; i++) {\n4:         y[i] = 0.5 * x[i] + y[i];\n5:     }\n"
        "6:     for (int i = 0; i < n; i++) {\r\n7:         x[i] = 0.5 * y[i] + x[i];\r\n8:     "
        "}\n9: }\n");
}

static const char *loops_in(const char *source)
{
    write_file("app/k.c", source);
    json_object *result = OVANNOTATE_JSON("xp", "--src", "app", "--all");
    return arena_printf(arena, "%s %s", loop_place(result, 1), loop_place(result, 2));
}

TEST(follows_moved_edited_and_deleted_loops)
{
    profile_smooth();
    assert_string_equal(loops_in(SMOOTH), "k.c:3 k.c:6");
    assert_string_equal(loops_in("\n\n\n" SMOOTH), "k.c:6 k.c:9");
    assert_string_equal(loops_in(HEADER "{\n" NEIGHBOUR "}\n"), "gone k.c:3");
    assert_string_equal(loops_in(HEADER "{\n" HOT_LOOP "}\n"), "k.c:3 gone");
    assert_string_equal(loops_in(HEADER "{\n" NEIGHBOUR HOT_LOOP "}\n"), "k.c:6 k.c:3");
    assert_string_equal(loops_in("\n" HEADER "{\n" HOT_LOOP "    for (int i = 1; i < n; i++)\n"
                                 "        x[i] = 0.25 * y[i] + x[i];\n}\n"),
                        "k.c:4 k.c:7*");
}

TEST(a_rewritten_variant_is_not_taken_for_one_that_the_flags_rule_out)
{
    profile_smooth();
    write_file("app/k.c", "#ifdef FAST\n" SMOOTH "#else\n" HEADER "{\n    other(n, x, y);\n}\n"
                          "#endif\nint main(void) { return 0; }\n");
    edit("xp/shared/lprof_npsu_run_0/lprof_functions.csv", "90;9;\n", "90;9;\n2;app;main;;10;1;\n");
    Outcome plain = OVANNOTATE("xp", "--src", "app", "--format", "json", "--", "-DPLAIN");
    assert_string_equal(loop_place(parse_json(plain.out), 1), "changed");
    assert_contains(plain.out, "which variant of the function");
    json_object *fast =
        parse_json(OVANNOTATE("xp", "--src", "app", "--format", "json", "--", "-DFAST").out);
    assert_string_equal(loop_place(fast, 1), "k.c:4");
}

TEST(a_rewritten_variant_is_not_taken_for_a_similar_one)
{
    profile_smooth();
    edit("xp/shared/lprof_npsu_run_0/lprof_functions.csv", "90;9;\n", "90;9;\n2;app;main;;10;1;\n");
    assert_string_equal(
        loops_in("#ifdef FAST\n" HEADER "{\n" HOT_LOOP
                 "    for (int i = 0; i < n; i++) {\n        x[i] = y[i];\n    }\n}\n"
                 "#else\n" HEADER "{\n}\n#endif\nint main(void) { return 0; }\n"),
        "changed changed");
}

TEST(finds_the_profiled_one_among_variants)
{
    profile_smooth();
    assert_string_equal(
        loops_in("#ifdef FAST\n" HEADER "{\n" HOT_LOOP
                 "    for (int i = 0; i < n; i++) {\n        x[i] = y[i];\n    }\n}\n"
                 "#else\n" SMOOTH "#endif\n"),
        "k.c:14 k.c:17");
}

TEST(a_rewritten_function_keeps_its_time_and_gives_no_loop_any)
{
    profile_smooth();
    assert_string_equal(
        loops_in(HEADER "{\n    for (int k = n; k--;)\n        advance(grid, k);\n}\n"),
        "gone gone");
    assert_string_equal(row_place(OVANNOTATE_JSON("xp", "--src", "app"), "smooth"), "k.c:1*");
}

TEST(a_deleted_region_is_not_taken_for_its_twin_far_below)
{
    write_experiment(
        "1;app;.omp_outlined.;k.c:4-6;90;9;\n", "1;app;.omp_outlined.;1;k.c:5-6;Single;90;9;\n",
        "/cluster/k.c: 4 - 6" RULE "4: #pragma omp parallel for\n"
        "5:     for (int i = 0; i < n; i++) {\n6:         y[i] = 0.5 * x[i] + y[i];\n");
    write_file("app/k.c",
               arena_printf(arena,
                            HEADER "{\n    check(n);\n}\n%s"
                                   "void other(int n, double *x, double *y)\n{\n    "
                                   "check(n);\n#pragma omp parallel for\n" HOT_LOOP "}\n",
                            RUN("seq", "-f", "int unused%g;", "100")));
    assert_lacks(OVANNOTATE("xp", "--src", "app", "--format", "quickfix").out, "in other");
}

TEST(a_commit_that_contradicts_the_excerpts_is_not_taken)
{
    isolate_git();
    profile_smooth();
    RUN("touch", "-d", "2021-01-01", "xp");
    write_file("app/k.c", HEADER "{\n" NEIGHBOUR HOT_LOOP "}\n");
    GIT("init", "--quiet");
    commit_all();
    assert_string_equal(loops_in(SMOOTH), "k.c:3 k.c:6");
}

TEST(shows_the_excerpts_when_there_is_no_checkout)
{
    profile_smooth();
    write_file("app/other.c", "int other;\n");
    Outcome shown = OVANNOTATE("xp", "--src", "app", "--format", "terminal");
    assert_int_equal(shown.status, 0);
    assert_contains(shown.out, "function smooth");
    assert_contains(shown.out, "/cluster/app/k.c:2:1");
    assert_contains(shown.out, "3 |   for (int i = 0; i < n; i++) {");
    assert_contains(shown.err, "excerpts of them are shown");
    assert_lacks(shown.err, "does not parse");
    assert_contains(OVANNOTATE("xp", "--src", "app", "--format", "html").out, "0.5");
    assert_int_equal(OVANNOTATE("xp", "--src", "app").status, 0);
    assert_lacks(read_file("ovannotate-out/k.c"), "void smooth");
}

TEST(loops_end_in_the_gaps_of_an_excerpt)
{
    write_experiment("1;app;solve_._omp_fn.0;s.f90:10-31;90;9;\n",
                     "1;app;solve_._omp_fn.0;1;s.f90:12-13;Single;60;6;\n"
                     "2;app;solve_._omp_fn.0;1;s.f90:20-21;Single;20;2;\n"
                     "3;app;solve_._omp_fn.0;1;s.f90:31-31;Single;10;1;\n",
                     "/cluster/s.f90: 10 - 31" RULE
                     "10: !$omp parallel\n11: !$omp do\n12:   do i = 1, n\n"
                     "13:     u(i) = 0\n[...]\n20:   do j = 1, n\n21:     v(j) = 0\n[...]\n31:     "
                     "  w(k) = 0\n");
    json_object *result = OVANNOTATE_JSON("xp", "--all");
    assert_string_equal(row_place(result, "solve_._omp_fn.0"), "s.f90:10");
    assert_string_equal(JSON_STRING(result, "/sites/0/function"), "solve");
    assert_string_equal(loop_place(result, 2), "s.f90:20");
    assert_int_equal(JSON_INT(result, "/sites/2/parent"), 0);
    assert_string_equal(loop_place(result, 3), "not-found"); // its header is in a gap
}

TEST(ranks_the_rows_when_nothing_can_be_placed)
{
    write_experiment("1;app;cold;c.c:2-9;10;1;\n2;app;hot;h.c:2-9;60;6;\n"
                     "3;libm.so.6;pow;;30;3;\n",
                     "", "/cluster/h.c: 2 - 9" RULE);
    Outcome shown = OVANNOTATE("xp", "--format", "terminal");
    assert_int_equal(shown.status, 2);
    assert_true(starts_with(shown.out, "#1 hot ("));
    assert_contains(shown.out, " in h.c\n#2 pow (");
    assert_contains(shown.out, " in libm.so.6\n#3 cold (");
    Outcome piped = OVANNOTATE("xp", "--format", "json");
    assert_string_equal(piped.out, "");
    assert_contains(piped.err, "#1 hot (");
}

RUN_TESTS(CASE(a_rewritten_variant_is_not_taken_for_a_similar_one),
          CASE(a_rewritten_variant_is_not_taken_for_one_that_the_flags_rule_out),
          CASE(follows_moved_edited_and_deleted_loops), CASE(finds_the_profiled_one_among_variants),
          CASE(a_rewritten_function_keeps_its_time_and_gives_no_loop_any),
          CASE(a_deleted_region_is_not_taken_for_its_twin_far_below),
          CASE(a_commit_that_contradicts_the_excerpts_is_not_taken),
          CASE(shows_the_excerpts_when_there_is_no_checkout),
          CASE(loops_end_in_the_gaps_of_an_excerpt),
          CASE(ranks_the_rows_when_nothing_can_be_placed))
