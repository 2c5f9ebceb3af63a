// Small inputs that are easy to place wrongly. Those in data/ have made-up timings.
#include "analysis.h"

// Copies the case into the scratch folder.
static void enter(const char *name)
{
    RUN("cp", "-R", project_path(arena_printf(arena, "tests/locate/data/%s/.", name)), ".");
}

static const char *detail_of(size_t row)
{
    const Unplaced *unplaced = unplaced_row(ANALYSE("report.txt", "--all", "--no-hints"), row);
    REQUIRE(unplaced);
    return unplaced->detail;
}

TEST(an_edited_row_stays_out_of_the_arm_that_the_flags_rule_out)
{
    enter("other-if-arm");
    assert_places("k.c:28? changed changed", "--src", ".");
}

TEST(a_region_stays_in_the_variant_of_its_function)
{
    write_file("a.c", "#ifdef OLD\nvoid f(int *a, int n)\n{\n#pragma omp parallel\n    g(a);\n}\n"
                      "#else\nvoid f(int *a, int n)\n{\n    for (int i = 0; i < n; i++)\n"
                      "        a[i] += 1;\n}\n#endif\n");
    REPORT("○f.extracted", "►f", "○Loop 1 - a.c:10-11 - exec");
    assert_places("changed a.c:8 a.c:10", "--src", ".");
}

TEST(known_macros_decide_the_arms)
{
    enter("defined-or-nonzero");
    assert_places("a.c:8", "--", "-DMODE=0");
    enter("if-with-comparison");
    assert_places("a.c:4 a.c:17 a.c:21", "--", "-DLEVEL=3", "-UFAST");
    assert_contains(detail_of(0), "-D or -U for LEVEL after --");
}

TEST(a_loop_in_an_arm_that_was_not_built_is_no_place)
{
    write_file("a.c", "void f(int *a, int n)\n{\n#ifdef OLD\n    for (int i = 0; i < n; i++)\n"
                      "        a[i] += 1;\n#endif\n}\n");
    REPORT("►f", "○Loop 1 - a.c:4-5 - exec");
    assert_places("a.c:1 a.c:4", "--src", ".");
    assert_places("a.c:1 changed", "--", "-UOLD");
}

TEST(variants_without_lines_name_their_macros)
{
    enter("variants-without-lines");
    assert_null(try_analysis(WORDS("report.txt")));
    assert_contains(context->error.cause, "PLAIN, UNROLLED");
    const char *shown = RUN(ovannotate_path(), "with-main.txt", "--format", "terminal");
    assert_contains(shown, "PLAIN, UNROLLED");
    assert_lacks(shown, "large enough");
    context->error = (Problem){0};
    assert_places("k.c:9? no-lines", "--", "-DUNROLLED");
}

TEST(the_trees_functions_are_no_runtimes_whatever_their_names)
{
    enter("runtime-like-names");
    assert_places("a.c:1 a.c:4 a.c:8 a.c:10 a.c:13 a.c:15", "--src", ".");
    REPORT("○other", "○kmp_flag_wait", "○opal_progress", "○kmp_search;libomp.so");
    assert_places("a.c:13 runtime runtime runtime", "--src", ".");
}

TEST(the_kernels_rows_are_not_looked_for_unless_the_program_has_that_name)
{
    enter("kernel-rows");
    assert_places("a.c:1 a.c:3 library library", "--src", ".");
    REPORT("○axpy;kernel");
    assert_places("a.c:1", "--src", ".");
}

TEST(a_chain_of_calls_is_found_in_files_that_no_row_names)
{
    enter("inlined-through-another-file");
    assert_places("a.c:2 a.c:8", "--src", ".");
    assert_string_equal(warnings_text(), "");
}

TEST(an_innermost_row_holds_no_loop_with_a_run_time_bound)
{
    enter("range-from-pragma");
    assert_places("a.c:5 a.c:8?", "--src", ".");
}

TEST(nested_rows_are_nested_loops)
{
    enter("hoisted-lines");
    assert_places("k.c:1 k.c:3 k.c:6? k.c:7? k.c:8", "--src", ".");
}

TEST(a_serial_row_is_no_worksharing_loop)
{
    enter("serial-loop-around-region");
    assert_places("k.c:3 k.c:4 k.c:12 k.c:9", "--src", ".");
}

TEST(call_chains_are_no_sources)
{
    enter("call-chain-files");
    assert_places("a.c:3?", "--src", ".");
    assert_string_equal(warnings_text(), "");
}

TEST(a_label_without_a_file_is_a_loop_without_lines)
{
    enter("label-without-file");
    assert_places("a.c:1 no-lines", "--src", ".");
}

TEST(a_function_in_another_file_is_another_version)
{
    enter("other-version");
    assert_places("relax.f:1? changed", "--src", ".");
    assert_contains(detail_of(1), "another version");
}

TEST(a_submodules_procedures)
{
    enter("submodule");
    assert_places("m.f90:19 m.f90:20 m.f90:25 m.f90:35", "--src", ".");
    REPORT("○geo.geo_impl_mp_helper_", "○_QMgeoSgeo_implPhelper",
           "○__geo.geo_impl_MOD_helper.part.0");
    assert_places("m.f90:35 m.f90:35 m.f90:35", "--src", ".");
}

TEST(a_generated_name_is_found_by_its_loop)
{
    enter("generated-name");
    assert_places("src/m_rhs.fpp:5? src/m_rhs.fpp:8", "--src", ".");
}

TEST(a_librarys_kernels_are_listed_by_how_they_fit_the_nest)
{
    write_file("lib/each.hpp", "namespace lib {\ntemplate <class F> void each(int n, F body)\n{\n"
                               "    for (int i = 0; i < n; i++)\n        body(i);\n}\n}\n");
    write_file("a.cpp", "void step(int *a, int n)\n{\n"
                        "    lib::run<seq_exec>(n, [&](int i, int j) { a[i] = j; });\n"
                        "    lib::run<P>(n, [&](int i) { a[i] = 0; });\n"
                        "    lib::run<P>(n, [&, a](int i, int j, int k) { a[i] = j + k; });\n"
                        "    lib::run<P>(n, [&](Pair<int, int> i, int j) { a[i] = j; });\n}\n");
    REPORT("►.omp_outlined.", "►Loop 1 - each.hpp:4-4 - exec [...]",
           "○Loop 2 - each.hpp:4-4 - exec [...]");
    const Site *site = site_of_row(ANALYSE("report.txt", "--no-hints"), 0);
    assert_string_equal(join_strings(arena, &site->candidates, " "),
                        "a.cpp:6 a.cpp:5 a.cpp:4 a.cpp:3");
}

TEST(an_experiments_own_binary_is_used_unasked)
{
    enter("variants-without-lines");
    write_file("run/RESULTS/app_one_html/report.txt", read_file("with-main.txt"));
    write_file("run/binaries/app", "no binary");
    const char *report = "run/RESULTS/app_one_html/report.txt";
    assert_string_equal(places_of(ANALYSE(report, "--all", "--no-hints")),
                        "ambiguous ambiguous k.c:16");
    assert_string_equal(warnings_text(), "");
#if HAVE_LIBDW
    RUN("gcc", "-g", "-DUNROLLED", "k.c", "-o", "run/binaries/app");
    assert_string_equal(places_of(ANALYSE(report, "--all", "--no-hints")), "k.c:9 no-lines k.c:16");
#endif
}

RUN_TESTS(CASE(a_region_stays_in_the_variant_of_its_function),
          CASE(an_edited_row_stays_out_of_the_arm_that_the_flags_rule_out),
          CASE(known_macros_decide_the_arms), CASE(a_loop_in_an_arm_that_was_not_built_is_no_place),
          CASE(variants_without_lines_name_their_macros),
          CASE(the_trees_functions_are_no_runtimes_whatever_their_names),
          CASE(the_kernels_rows_are_not_looked_for_unless_the_program_has_that_name),
          CASE(a_chain_of_calls_is_found_in_files_that_no_row_names),
          CASE(an_innermost_row_holds_no_loop_with_a_run_time_bound),
          CASE(nested_rows_are_nested_loops), CASE(a_serial_row_is_no_worksharing_loop),
          CASE(call_chains_are_no_sources), CASE(a_label_without_a_file_is_a_loop_without_lines),
          CASE(a_function_in_another_file_is_another_version), CASE(a_submodules_procedures),
          CASE(a_generated_name_is_found_by_its_loop),
          CASE(a_librarys_kernels_are_listed_by_how_they_fit_the_nest),
          CASE(an_experiments_own_binary_is_used_unasked))
