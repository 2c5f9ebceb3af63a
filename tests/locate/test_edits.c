#include "analysis.h"

// As profiled, the loops are at lines 3-4, 5-7 and 8-11.
static void write_source(const char *above, const char *after_first_loop)
{
    write_file(
        "a.c",
        arena_printf(arena,
                     "%svoid f(int *a, int n)\n{\n"
                     "    for (int i = 0; i < n; i++)\n        a[i] = 1;\n%s"
                     "    for (int i = 0; i < n; i++)\n        if (a[i])\n            a[i] = 2;\n"
                     "    for (int i = 0; i < n; i++)\n        if (a[i])\n            if (i)\n     "
                     "           a[i] = 3;\n}\n",
                     above, after_first_loop));
    REPORT("►f", "○Loop 1 - a.c:3-4 - exec", "○Loop 2 - a.c:5-7 - exec",
           "○Loop 3 - a.c:8-11 - exec");
}

TEST(an_unchanged_file_gets_no_warning)
{
    write_source("", "");
    assert_places("a.c:1 a.c:3 a.c:5 a.c:8", "--src", ".");
    assert_string_equal(warnings_text(), "");
}

TEST(rows_follow_their_function_however_far_it_moved)
{
    Text above = {.arena = arena};
    for (unsigned shift = 1; shift < 16; shift++) {
        text_addf(&above, "int added_%u;\n", shift);
        write_source(text_string(&above), "");
        assert_places(arena_printf(arena, "a.c:%u a.c:%u? a.c:%u? a.c:%u?", 1 + shift, 3 + shift,
                                   5 + shift, 8 + shift),
                      "--src", ".");
        assert_contains(warnings_text(), "a.c: seems to have changed since the run");
    }
}

TEST(only_the_rows_below_an_edit_move)
{
    write_source("", "    // Two new lines.\n    a[0] = 0;\n");
    assert_places("a.c:1 a.c:3? a.c:7? a.c:10?", "--src", ".");
}

TEST(a_lone_row_is_not_moved_to_one_of_several_loops)
{
    write_file("a.c", "\n\n\n\n\nvoid f(int *a, int n)\n{\n    for (int i = 0; i < n; i++)\n       "
                      " a[i] = 1;\n    for (int i = 0; i < n; i++)\n        a[i] = 2;\n}\n");
    REPORT("►f", "○Loop 1 - a.c:3-4 - exec");
    assert_places("a.c:6 changed", "--src", ".");
    assert_contains(warnings_text(), "--profiled-at");
}

TEST(a_loop_of_a_function_that_is_never_called_is_not_inlined_code)
{
    write_file("a.c", "void g(int *a, int n)\n{\n    for (int i = 0; i < n; i++)\n        a[i] = "
                      "1;\n}\nvoid f(int *a, int n)\n{\n}\n");
    REPORT("►f", "○Loop 1 - a.c:3-4 - exec");
    assert_places("a.c:6 changed", "--src", ".");
}

TEST(a_tail_call_that_became_a_loop_is_no_sign_of_an_edit)
{
    write_file("a.c",
               "int f(int n)\n{\n    if (n < 2)\n        return 1;\n    return f(n - 1);\n}\n");
    REPORT("►f", "○Loop 1 - a.c:3-5 - exec");
    assert_places("a.c:1 not-found", "--src", ".");
    assert_string_equal(warnings_text(), "");
}

TEST(a_stored_report_finds_its_constructs_after_an_edit)
{
    write_source("", "");
    write_file("old.json", RUN(ovannotate_path(), "report.txt", "--format", "json"));
    write_source("int added;\n", "\n\n");
    assert_string_equal(places_of(ANALYSE("old.json")), "a.c:2 a.c:4 a.c:8 a.c:11");
    assert_string_equal(warnings_text(), "");
}

TEST(rows_that_start_on_loops_do_not_move_to_a_copy)
{
    static const char nest[] =
        "void %s(int *a, int n)\n{\n#pragma omp parallel\n    {\n        for (int i = 0; i < n; "
        "i++) {\n            a[i] = 1;\n        %s}\n        for (int i = 0; i < n; i++) {\n       "
        "     a[i] = 2;\n        %s}\n    }\n}\n";
    write_file("a.c",
               arena_printf(arena, "%s%s", arena_printf(arena, nest, "f", "(void)a; ", "(void)a; "),
                            arena_printf(arena, nest, "g", "", "")));
    REPORT("►.omp_outlined.", "○Loop 1 - a.c:5-6 - exec", "○Loop 2 - a.c:8-9 - exec");
    assert_places("a.c:3 a.c:5 a.c:8", "--src", ".");
}

TEST(a_loop_that_grew_is_not_guessed_and_later_rows_move)
{
    write_source("", "");
    write_file("a.c", "void f(int *a, int n)\n{\n    for (int i = 0; i < n; i++)\n        // One "
                      "new line.\n        a[i] = 1;\n"
                      "    for (int i = 0; i < n; i++)\n        if (a[i])\n            a[i] = 2;\n"
                      "    for (int i = 0; i < n; i++)\n        if (a[i])\n            if (i)\n    "
                      "            a[i] = 3;\n}\n");
    assert_places("a.c:1 changed a.c:6? a.c:9?", "--src", ".");
}

TEST(rows_above_an_edit_do_not_slide_along_a_series_of_like_loops)
{
    static const char loop[] =
        "    for (int i = 0; i < n; i++)\n        a[i] = 1;\n    a[0] = 0;\n";
    write_file("a.c", arena_printf(arena, "void f(int *a, int n)\n{\n%s%s\n%s%s%s%s}\n", loop, loop,
                                   loop, loop, loop, loop));
    REPORT("►f", "○Loop 1 - a.c:3-4 - exec", "○Loop 2 - a.c:6-7 - exec",
           "○Loop 3 - a.c:9-10 - exec", "○Loop 4 - a.c:12-13 - exec", "○Loop 5 - a.c:15-16 - exec",
           "○Loop 6 - a.c:18-19 - exec");
    assert_places("a.c:1 a.c:3? a.c:6? a.c:10? a.c:13? a.c:16? a.c:19?", "--src", ".");
    assert_contains(warnings_text(), "seems to have changed");
}

TEST(ranges_that_all_miss_their_loops_ends_are_no_sign_of_an_edit)
{
    static const char function[] = "void f%d(int *a, int n)\n{\n    for (int t = 0; t < n; t++) "
                                   "{\n#pragma omp parallel\n#pragma omp for\n"
                                   "        for (int i = 0; i < n; i++) {\n            int k = i + "
                                   "t;\n            a[k] = 1;\n        }\n    }\n}\n";
    Text source = {.arena = arena};
    Strings rows = {0};
    for (int i = 0; i < 8; i++) {
        text_addf(&source, function, i);
        ARRAY_PUSH(arena, &rows, arena_printf(arena, "►f%d._omp_fn.0;;5", i));
        ARRAY_PUSH(
            arena, &rows,
            arena_printf(arena, "○Loop 1%d - a.c:%d-%d - exec;;5", i, 11 * i + 7, 11 * i + 7));
        ARRAY_PUSH(arena, &rows, arena_printf(arena, "►f%d;;1", i));
        ARRAY_PUSH(
            arena, &rows,
            arena_printf(arena, "○Loop 2%d - a.c:%d-%d - exec;;1", i, 11 * i + 3, 11 * i + 4));
    }
    ARRAY_PUSH(arena, &rows, NULL);
    write_file("a.c", text_string(&source));
    write_report("report.txt", rows.items);
    assert_true(starts_with(places_of(ANALYSE("report.txt", "--no-hints")),
                            "a.c:4 a.c:6 a.c:1 a.c:3 a.c:15 a.c:17 a.c:12 a.c:14 "));
    assert_string_equal(warnings_text(), "");
}

#define LOOP "    for (int i = 0; i < n; i++)\n        a[i] += 1;\n"

// The other files are a day old, and the report an hour.
static void age_all_but(const char *edited)
{
    write_file("other.c", "");
    RUN("touch", "-d", "1 day ago", "other.c");
    RUN("touch", "-d", "1 hour ago", "report.txt");
    RUN("touch", edited);
}

TEST(a_deleted_loops_row_does_not_go_to_the_twin_below)
{
    write_file("a.c", "void f(int *a, int n)\n{\n" LOOP LOOP "}\n");
    REPORT("►f", "○Loop 1 - a.c:3-4 - exec", "○Loop 2 - a.c:5-6 - exec",
           "○Loop 3 - a.c:7-8 - exec");
    age_all_but("a.c");
    assert_places("a.c:1 changed changed changed", "--src", ".");
}

TEST(nothing_is_exact_by_the_lines_of_a_file_that_was_written_after_the_run)
{
    write_file("a.c", "void f(int *a, int n)\n{\n#pragma omp parallel for\n" LOOP "}\n");
    REPORT("►f._omp_fn.0", "○Loop 1 - a.c:4-5 - exec", "○f");
    age_all_but("a.c");
    assert_places("a.c:3? a.c:4? a.c:1", "--src", ".");
    // In a fresh checkout every file is newer than the report.
    RUN("touch", "other.c");
    assert_places("a.c:3 a.c:4 a.c:1", "--src", ".");
}

TEST(a_region_whose_loop_was_deleted_does_not_go_to_a_namesake)
{
    write_file("cpu/a.c", "void f(int *a, int n)\n{\n}\nvoid g(void) {}\n");
    write_file("gpu/a.c", "void f(int *a, int n)\n{\n\n\n#pragma omp target\n" LOOP "}\n");
    write_file("cpu/g.c", "void h(void) {}\n");
    REPORT("►f._omp_fn.0", "○Loop 1 - a.c:4-5 - exec", "○h");
    assert_places("ambiguous ambiguous cpu/g.c:1", "--src", ".");
}

TEST(a_moved_row_stays_out_of_other_functions_and_arms)
{
    static const char source[] = "void f(int *a, int n)\n{\n\n\n%s\n" LOOP "%s\n}\n";
    REPORT("►f", "○Loop 1 - a.c:3-4 - exec", "○Loop 2 - a.c:4-4 - exec");
    write_file("a.c", arena_printf(arena, source, "", ""));
    assert_places("a.c:1 a.c:6? a.c:6?", "--src", ".");
    write_file("a.c", arena_printf(arena, source, "#ifdef NEW", "#else\n    a[0] = 0;\n#endif"));
    assert_places("a.c:1 changed changed", "--src", ".");
    assert_places("a.c:1 a.c:6? a.c:6?", "--", "-DNEW");
    write_file("a.c", arena_printf(arena, source, "g(a, n); } void g(int *a, int n) {", ""));
    assert_places("a.c:1 changed changed", "--src", ".");
}

// Five nests whose last statement is followed by `closing`, and ranges that end on that statement.
static void write_guarded_nests(const char *above, const char *opening, const char *closing)
{
    Text source = {.arena = arena};
    Strings rows = {0};
    text_addf(&source, "%ssubroutine f(a, n)\nreal a(n, n)\n", above);
    ARRAY_PUSH(arena, &rows, "►f_");
    for (int i = 0, line = 3; i < 5; i++, line += 7) {
        text_addf(&source, "do j = 1, n\ndo i = 1, n\n%s\na(i, j) = %d\n%s\nend do\nend do\n",
                  opening, i, closing);
        for (int level = 0; level < 2; level++)
            ARRAY_PUSH(arena, &rows,
                       arena_printf(arena, "%sLoop %d - a.f90:%d-%d - exec;;5", level ? "○" : "►",
                                    line + level, line + level, line + 3));
    }
    text_add(&source, "end\n");
    ARRAY_PUSH(arena, &rows, NULL);
    write_file("a.f90", text_string(&source));
    write_report("report.txt", rows.items);
}

TEST(a_fortran_range_may_end_before_the_statements_that_close_blocks)
{
    static const char *const blocks[][2] = {{"if (i > j) then", "endif"},
                                            {"up: if (i > j) then", "END IF up ! (upper)"},
                                            {"associate (k => i)", "end associate"},
                                            {"a(j, i) = 0", "continue"}};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        write_guarded_nests("", blocks[i][0], blocks[i][1]);
        assert_places("a.f90:1 a.f90:3 a.f90:4 a.f90:10 a.f90:11 a.f90:17 a.f90:18 a.f90:24 "
                      "a.f90:25 a.f90:31 a.f90:32",
                      "--src", ".");
        assert_string_equal(warnings_text(), "");
    }
    write_guarded_nests("! A new line.\n", blocks[0][0], blocks[0][1]);
    assert_places("a.f90:2 a.f90:4? a.f90:5? a.f90:11? a.f90:12? a.f90:18? a.f90:19? a.f90:25? "
                  "a.f90:26? a.f90:32? a.f90:33?",
                  "--src", ".");
}

TEST(a_fortran_nest_may_stand_on_one_line)
{
    Text source = {.arena = arena};
    Strings rows = {0};
    text_add(&source, "subroutine f(a, n)\nreal a(n, n)\n");
    ARRAY_PUSH(arena, &rows, "►f_");
    for (int line = 3; line < 9; line++) {
        text_add(&source, "do j = 1, n ; do i = 1, n ; a(i, j) = 0 ; enddo ; enddo\n");
        ARRAY_PUSH(arena, &rows,
                   arena_printf(arena, "○Loop %d - a.f90:%d-%d - exec", line, line, line));
    }
    text_add(&source, "do i = 1, n ; if (i > 1) then\na(i, 1) = 0\nendif ; enddo\nend\n");
    ARRAY_PUSH(arena, &rows, "○Loop 9 - a.f90:9-10 - exec");
    ARRAY_PUSH(arena, &rows, NULL);
    write_file("a.f90", text_string(&source));
    write_report("report.txt", rows.items);
    assert_places("a.f90:1 a.f90:3 a.f90:4 a.f90:5 a.f90:6 a.f90:7 a.f90:8 a.f90:9", "--src", ".");
    assert_string_equal(warnings_text(), "");
}

RUN_TESTS(CASE(a_fortran_nest_may_stand_on_one_line),
          CASE(a_fortran_range_may_end_before_the_statements_that_close_blocks),
          CASE(a_deleted_loops_row_does_not_go_to_the_twin_below),
          CASE(nothing_is_exact_by_the_lines_of_a_file_that_was_written_after_the_run),
          CASE(a_region_whose_loop_was_deleted_does_not_go_to_a_namesake),
          CASE(a_moved_row_stays_out_of_other_functions_and_arms),
          CASE(an_unchanged_file_gets_no_warning),
          CASE(rows_follow_their_function_however_far_it_moved),
          CASE(only_the_rows_below_an_edit_move),
          CASE(a_lone_row_is_not_moved_to_one_of_several_loops),
          CASE(a_loop_of_a_function_that_is_never_called_is_not_inlined_code),
          CASE(a_tail_call_that_became_a_loop_is_no_sign_of_an_edit),
          CASE(a_stored_report_finds_its_constructs_after_an_edit),
          CASE(rows_that_start_on_loops_do_not_move_to_a_copy),
          CASE(a_loop_that_grew_is_not_guessed_and_later_rows_move),
          CASE(rows_above_an_edit_do_not_slide_along_a_series_of_like_loops),
          CASE(ranges_that_all_miss_their_loops_ends_are_no_sign_of_an_edit))
