#include "analysis.h"

static void write_nest(void)
{
    write_file("a.c", "static int clamp(int x) { return x < 0 ? 0 : x; }\n" // 1
                      "void relax(int *a, int n)\n"                         // 2
                      "{\n"                                                 // 3
                      "#pragma omp parallel for\n"                          // 4
                      "    for (int i = 0; i < n; i++) {\n"                 // 5
                      "        int sum = 0;\n"                              // 6
                      "        for (int j = 0; j < i; j++)\n"               // 7
                      "            sum += clamp(a[j]);\n"                   // 8
                      "        for (int j = i; j < n; j++)\n"               // 9
                      "            sum -= a[j];\n"                          // 10
                      "        a[i] = sum;\n"                               // 11
                      "    }\n"                                             // 12
                      "}\n");
}

TEST(a_range_may_start_on_the_pragma_in_the_body_or_in_inlined_code)
{
    write_nest();
    REPORT("►relax._omp_fn.0", "►Loop 1 - a.c:4-11 - exec", "○Loop 2 - a.c:1-8 - exec [...]",
           "○Loop 3 - a.c:10-10 - exec", "►Loop 4 - a.c:6-10 - exec", "○Loop 5 - a.c:9-10 - exec");
    assert_places("a.c:4 a.c:5 a.c:7 a.c:9 a.c:5 a.c:9", "--src", ".");
}

TEST(versions_of_a_loop_are_one_site_and_a_nest_has_its_own_time_too)
{
    write_nest();
    REPORT("►relax._omp_fn.0;;90;9", "►Loop 1 - a.c:5-11 - exec;;10;2",
           "○Loop 2 - a.c:7-8 - exec;;50;5.5", "○Loop 3 - a.c:8-8 - exec;;5;1",
           "○Loop 4 - a.c:9-10 - exec;;20;2");
    const Hotspots *hotspots = ANALYSE("report.txt", "--no-hints");
    const Site *outer = site_of_row(hotspots, 1), *inner = site_of_row(hotspots, 2);
    assert_ptr_equal(inner, site_of_row(hotspots, 3));
    assert_ptr_equal(inner->parent, outer);
    assert_ptr_equal(site_of_row(hotspots, 4)->parent, outer);
    assert_near(inner->percent, 55, 1e-9);
    assert_near(outer->own[0].coverage, 10, 1e-9);
    assert_near(outer->percent, 85, 1e-9);
    // The maxima add up to 10.5 s, which is more than the region took.
    assert_near(outer->seconds, 9, 1e-9);
    assert_near(outer->parent->own[0].coverage, 5, 1e-9);
}

TEST(inclusive_figures_are_not_counted_twice)
{
    write_nest();
    write_file("report.txt",
               "Name\tModule\tCoverage run_0 (%)\tMax Inclusive Time Over Threads run_0 "
               "(s)\tInclusive Time w.r.t. Wall Time run_0 (s)\n"
               "►relax._omp_fn.0\texec\t90\t9\t9\n►Loop 1 - a.c:5-11 - exec\t\t80\t8\t8\n"
               "○Loop 2 - a.c:7-8 - exec\t\t50\t5\t5\n○Loop 4 - a.c:9-10 - exec\t\t20\t2\t2\n");
    const Site *outer = site_of_row(ANALYSE("report.txt", "--no-hints"), 1);
    assert_near(outer->percent, 80, 1e-9);
    assert_near(outer->own[0].coverage, 10, 1e-9);
}

TEST(a_range_over_two_sibling_loops_is_not_guessed)
{
    write_file("a.c", "void f(int *a, int n)\n{\n    for (int i = 0; i < n; i++)\n        a[i] = "
                      "1;\n    for (int i = 0; i < n; i++)\n        a[i] += 2;\n}\n");
    REPORT("►f", "○Loop 1 - a.c:4-6 - exec");
    assert_places("a.c:1 ambiguous", "--src", ".");
    assert_places("a.c:1 a.c:5", "--map", "loop:1=a.c:5");
}

TEST(a_collapsed_nest_is_one_loop)
{
    write_file("a.c", "void f(int *a, int n)\n{\n#pragma omp parallel for collapse(2)\n    for "
                      "(int j = 0; j < n; j++)\n        for (int i = 0; i < n; i++)\n            "
                      "for (int k = 0; k < n; k++)\n                a[k] += i * j;\n}\n");
    REPORT("►f._omp_fn.0", "►Loop 1 - a.c:3-7 - exec", "►Loop 2 - a.c:5-7 - exec",
           "○Loop 3 - a.c:6-7 - exec");
    assert_places("a.c:3 a.c:4 a.c:4 a.c:6", "--src", ".");
}

static void write_caller_and_callee(void)
{
    write_file("a.c", "static void fill(int *a, int n)\n{\n    for (int i = 0; i < n; i++)\n       "
                      " a[i] = 1;\n}\n"
                      "void f(int *a, int n)\n{\n    for (int t = 0; t < n; t++) {\n        "
                      "fill(a, n);\n        a[t] = 2;\n    }\n}\n");
}

TEST(a_callers_loop_holds_an_inlined_one)
{
    write_caller_and_callee();
    REPORT("►f", "►Loop 1 - a.c:3-10 - exec [...]", "○Loop 2 - a.c:3-4 - exec");
    assert_places("a.c:6 a.c:8 a.c:3", "--src", ".");
}

TEST(an_inlined_loop_nests_where_it_is_called)
{
    write_file("a.c",
               "static void fill(int *a, int n)\n{\n    for (int i = 0; i < n; i++)\n        a[i] "
               "= 1;\n}\n"
               "void f(int *a, int n)\n{\n    for (int t = 0; t < n; t++) {\n        for (int i = "
               "0; i < t; i++)\n            a[t] += a[i];\n        fill(a, n);\n    }\n}\n");
    REPORT("►f", "►Loop 1 - a.c:3-10 - exec [...]", "○Loop 2 - a.c:9-10 - exec",
           "○Loop 3 - a.c:3-4 - exec");
    const Hotspots *hotspots = ANALYSE("report.txt");
    assert_ptr_equal(site_of_row(hotspots, 3)->parent, site_of_row(hotspots, 1));
}

TEST(the_region_names_a_loop_whose_lines_are_an_accessors)
{
    write_file("grid.h", "inline int &at(int *a, int i) { return a[i]; }\n");
    write_file("a.cpp", "#include \"grid.h\"\nvoid f(int *a, int n)\n{\n#pragma omp parallel for\n "
                        "   for (int i = 0; i < n; i++)\n        at(a, i) = 1;\n}\n");
    REPORT("►f(int*, int) [clone ._omp_fn.0]", "○Loop 1 - grid.h:1-1 - exec [...]");
    assert_places("a.cpp:4 a.cpp:5?", "--src", ".");
}

TEST(a_loop_without_lines_asks_for_debug_information)
{
    write_caller_and_callee();
    REPORT("►f", "○Loop 1 -  - exec", "○Loop 2 - stl_algo.h:1950-1960 - exec");
    assert_places("a.c:6 no-lines not-found", "--src", ".");
    assert_contains(unplaced_row(ANALYSE("report.txt"), 1)->detail, "-g");
}

TEST(a_header_in_each_arm_of_an_if_needs_the_flags)
{
    write_file("a.c",
               "void f(int *a, int n)\n{\n#ifdef BACK\n    for (int i = n; i > 0; i--)\n#else\n    "
               "for (int i = 0; i < n; i++)\n#endif\n        a[i] = 1;\n}\n");
    REPORT("►f", "○Loop 1 - a.c:8-8 - exec");
    assert_places("a.c:1 ambiguous", "--src", ".");
    assert_places("a.c:1 a.c:4", "--", "-DBACK");
    REPORT("►f", "○Loop 1 - a.c:4-8 - exec");
    assert_places("a.c:1 a.c:4", "--src", ".");
}

TEST(levels_that_all_have_the_directives_line_count_up_from_the_innermost)
{
    write_file("a.c", "void f(int *a, int n)\n{\n#pragma omp parallel for\n    for (int j = 0; j < "
                      "n; j++)\n        for (int i = 0; i < n; i++)\n            for (int k = 0; k "
                      "< n; k++)\n                a[k] += i * j;\n}\n");
    REPORT("►f._omp_fn.0", "►Loop 1 - a.c:3-7 - exec", "►Loop 2 - a.c:3-7 - exec",
           "○Loop 3 - a.c:6-7 - exec");
    assert_places("a.c:3 a.c:4 a.c:5 a.c:6", "--src", ".");
}

TEST(a_row_around_an_inlined_loop_holds_the_call)
{
    write_file("a.c",
               "static void fill(int *a, int n)\n{\n    for (int i = 0; i < n; i++)\n        a[i] "
               "= 1;\n}\n"
               "void f(int *a, int n)\n{\n    for (int t = 0; t < n; t++) {\n        fill(a, n);\n "
               "       for (int i = 0; i < t; i++)\n            a[t] += a[i];\n    }\n}\n");
    REPORT("►f", "►Loop 1 - a.c:3-11 - exec [...]", "○Loop 2 - a.c:3-4 - exec",
           "○Loop 3 - a.c:10-11 - exec");
    assert_places("a.c:6 a.c:8 a.c:3 a.c:10", "--src", ".");
}

TEST(a_row_with_both_ends_outside_loops_is_around_its_child)
{
    write_file("a.c", "void f(int *a, int n)\n{\n    int m = n;\n    for (int t = 0; t < m; t++)\n "
                      "       for (int i = 0; i < t; i++)\n            a[t] += twice(i);\n}\nint "
                      "twice(int x) { return 2 * x; }\n");
    REPORT("►f", "►Loop 1 - a.c:3-8 - exec [...]", "○Loop 2 - a.c:5-8 - exec [...]");
    assert_places("a.c:1 a.c:4? a.c:5", "--src", ".");
}

TEST(a_procedure_with_a_header_in_each_arm_has_its_body_under_any_flags)
{
    write_file("a.F90", "#ifdef A\n#ifdef B\nsubroutine f(a, n)\n#else\nsubroutine f(a, n, k)\n"
                        "#endif\n#else\nsubroutine f(n, a)\n#endif\nreal a(n)\n"
                        "do i = 1, n\na(i) = i\nend do\n"
                        "#ifdef A\n!$omp parallel\ncall g\n!$omp end parallel\n#endif\n"
                        "!$omp parallel\ncall h\n!$omp end parallel\n"
                        "#ifdef A\nend subroutine f\n#else\nend\n#endif\n");
    REPORT("►f_", "○Loop 1 - a.F90:11-12 - exec");
    assert_places("a.F90:3 a.F90:11", "--", "-DA", "-DB");
    assert_places("a.F90:5? a.F90:11", "--", "-DA");
    assert_places("a.F90:8 a.F90:11", "--", "-UA");
    assert_places("a.F90:8? a.F90:11", "--src", ".");
    // The header that stands in for the others says nothing about the macros.
    REPORT("○f_._omp_fn.0");
    assert_places("a.F90:15", "--", "-DA");
    assert_places("a.F90:19", "--", "-UA");
    REPORT("○f_", "○f_._omp_fn.0");
    assert_places("a.F90:8? ambiguous", "--src", ".");
}

RUN_TESTS(CASE(a_procedure_with_a_header_in_each_arm_has_its_body_under_any_flags),
          CASE(a_range_may_start_on_the_pragma_in_the_body_or_in_inlined_code),
          CASE(versions_of_a_loop_are_one_site_and_a_nest_has_its_own_time_too),
          CASE(inclusive_figures_are_not_counted_twice),
          CASE(a_range_over_two_sibling_loops_is_not_guessed), CASE(a_collapsed_nest_is_one_loop),
          CASE(a_callers_loop_holds_an_inlined_one), CASE(an_inlined_loop_nests_where_it_is_called),
          CASE(the_region_names_a_loop_whose_lines_are_an_accessors),
          CASE(a_loop_without_lines_asks_for_debug_information),
          CASE(a_header_in_each_arm_of_an_if_needs_the_flags),
          CASE(levels_that_all_have_the_directives_line_count_up_from_the_innermost),
          CASE(a_row_around_an_inlined_loop_holds_the_call),
          CASE(a_row_with_both_ends_outside_loops_is_around_its_child))
