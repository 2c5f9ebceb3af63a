#include "analysis.h"

#define REGION "#pragma omp parallel\n    work();\n"

TEST(gcc_counts_outlined_constructs_in_source_order)
{
    write_file("a.c", "void f(int n)\n{\n#pragma omp parallel\n#pragma omp single\n    {\n#pragma "
                      "omp task\n        work();\n    }\n"
                      "#pragma omp teams distribute parallel for\n    for (int i = 0; i < n; "
                      "i++)\n        work();\n" REGION "}\n");
    REPORT("○f._omp_fn.0", "○f._omp_fn.1", "○f._omp_fn.2", "○f._omp_fn.3", "○f._omp_fn.4");
    assert_places("a.c:3 a.c:6 a.c:9 a.c:9 a.c:12", "--src", ".");
}

TEST(an_ordinal_is_placed_when_all_settings_of_the_conditions_agree)
{
    write_file("a.c", "void f(void)\n{\n#ifdef OMP\n" REGION
                      "#endif\n#if defined(OMP) && (EXTRA || LEVEL > 2)\n" REGION
                      "#endif\n#ifdef OMP\n" REGION "#endif\n}\n");
    REPORT("○f._omp_fn.0", "○f._omp_fn.1");
    assert_places("a.c:4 ambiguous", "--src", ".");
    assert_int_equal(unplaced_row(ANALYSE("report.txt"), 1)->candidates.count, 2);
    assert_places("a.c:4 a.c:8", "--", "-DEXTRA");
    // A third region exists in only one setting.
    REPORT("○f._omp_fn.1", "○f._omp_fn.2");
    assert_places("a.c:8 a.c:12", "--src", ".");
}

TEST(a_task_that_copies_an_array_may_use_up_a_number)
{
    static const char source[] =
        "void f(int n)\n{\n    int v[n];\n#pragma omp task firstprivate(%s)\n    work();\n" REGION
            REGION "}\n";
    REPORT("○f._omp_fn.0", "○f._omp_fn.2");
    write_file("a.c", arena_printf(arena, source, "n"));
    assert_places("a.c:4 a.c:8", "--src", ".");
    write_file("a.c", arena_printf(arena, source, "v"));
    assert_places("a.c:4 ambiguous", "--src", ".");
}

TEST(old_gcc_numbers_are_no_ordinals)
{
    write_file("a.c", "void f(void)\n{\n" REGION "}\nvoid g(void)\n{\n" REGION REGION "}\n");
    write_file("report.txt",
               "Name\tModule\tCoverage (%)\tCompilation Options\n○f._omp_fn.0\texec\t50\tGNU C11 "
               "7.5.0 -fopenmp\n○g._omp_fn.1\texec\t50\tGNU C11 7.5.0 -fopenmp\n");
    assert_places("a.c:3 ambiguous", "--src", ".");
}

TEST(new_clang_numbers_only_give_an_order)
{
    write_file("a.c", "void f(void)\n{\n" REGION REGION REGION "}\n");
    REPORT("○f.omp_outlined", "○f.omp_outlined.4");
    assert_places("a.c:3 ambiguous", "--src", ".");
    REPORT("○f.omp_outlined.9", "○f.omp_outlined.4");
    assert_places("a.c:7 a.c:5", "--src", ".");
}

TEST(intel_names_give_a_line_or_only_a_function)
{
    write_file("a.c", "void f(void)\n{\n" REGION REGION "}\nvoid g(void)\n{\n" REGION
                      "}\nvoid h(void)\n{\n" REGION "    g();\n}\n");
    REPORT("○L_f_5__par_region1_2.1", "○f.extracted.7", "○g.extracted", "○h.extracted");
    assert_places("a.c:5 ambiguous a.c:10 ambiguous", "--src", ".");
}

TEST(fortran_names_of_each_compiler)
{
    write_file("a.f90",
               "module flow\ncontains\nsubroutine Advance()\n!$omp parallel\ncall work()\n!$omp "
               "end parallel\nend subroutine\nend module\n"
               "program heat\n!$omp parallel\ncall work()\n!$omp end parallel\nend program\n");
    write_file("b.f90",
               "module other\ncontains\nsubroutine advance()\nend subroutine\nend module\n");
    REPORT("○__flow_MOD_advance._omp_fn.0", "○flow_mp_advance_.DIR.OMP.PARALLEL.2",
           "○_QMflowPadvance..omp_par", "○__nv_flow_advance__F1L4_1", "○other_advance_",
           "○MAIN__._omp_fn.0", "○advance_");
    assert_places("a.f90:4 a.f90:4 a.f90:4 a.f90:4 b.f90:3 a.f90:10 not-found", "--src", ".");
}

TEST(clones_are_one_site_with_their_function)
{
    write_file("a.c", "void f(int n)\n{\n}\n");
    REPORT("○f.constprop.0;;30", "○f.part.0;;20", "○f.cold;;1");
    const Hotspots *hotspots = ANALYSE("report.txt");
    assert_int_equal(hotspots->ranked.count, 1);
    assert_near(hotspots->ranked.items[0]->percent, 51, 1e-9);
}

TEST(a_cut_off_name_is_a_region_when_its_loops_are_in_one)
{
    write_file(
        "a.cpp",
        "void f(int *a, int n, Grid &grid)\n{\n    for (int i = 0; i < n; i++)\n        a[i] = "
        "0;\n#pragma omp parallel for\n    for (int i = 0; i < n; i++)\n        a[i] = 1;\n}\n");
    REPORT("►f(int*, int, Gr...", "○Loop 1 - a.cpp:6-7 - exec", "►f(int*, int, Gr...",
           "○Loop 2 - a.cpp:3-4 - exec");
    assert_places("a.cpp:5 a.cpp:6 a.cpp:1 a.cpp:3", "--src", ".");
}

TEST(an_undecided_directive_leaves_the_region_at_its_function)
{
    write_file(
        "a.c",
        "void f(int *a, int n)\n{\n#if GPU\n#pragma omp target teams distribute\n#else\n#pragma "
        "omp parallel for\n#endif\n    for (int i = 0; i < n; i++)\n        a[i] = 1;\n}\n");
    REPORT("►.omp_outlined.", "○Loop 1 - a.c:8-9 - exec");
    assert_places("a.c:1? a.c:8", "--src", ".");
    assert_int_equal(site_of_row(ANALYSE("report.txt"), 0)->candidates.count, 2);
    assert_places("a.c:6 a.c:8", "--", "-DGPU=0");
}

static void write_library_and_kernels(void)
{
    write_file("lib/each.hpp", "namespace lib {\ntemplate <class F> void each(int n, F body)\n{\n  "
                               "  for (int i = 0; i < n; i++)\n        body(i);\n}\n}\n");
    write_file("a.cpp", "void step(int *a, int n)\n{\n    for (int t = 0; t < n; t++) {\n        "
                        "lib::run(n,\n            [&](int i) {\n                a[i] += 1;\n       "
                        "         a[i] *= 2;\n            });\n"
                        "        lib::run(n, [&](int i) { a[i] = 0; });\n        lib::run(n, "
                        "[&](int i) { a[i] = 1; });\n    }\n}\n");
    REPORT("►.omp_outlined.#0x10;;50", "►Loop 1 - each.hpp:4-4 - exec [...];;1",
           "○Loop 2 - a.cpp:6-7 - exec [...];;49", "►.omp_outlined.#0x20",
           "○Loop 3 - each.hpp:4-5 - exec [...]", "►.omp_outlined.#0x30",
           "○Loop 4 - each.hpp:4-5 - exec [...]");
}

TEST(a_region_in_a_library_is_shown_where_its_time_is)
{
    write_library_and_kernels();
    assert_places("a.cpp:4? lib/each.hpp:4 a.cpp:5 lib/each.hpp:4? lib/each.hpp:4 lib/each.hpp:4? "
                  "lib/each.hpp:4",
                  "--src", ".");
    const Hotspots *hotspots = ANALYSE("report.txt", "--no-hints");
    assert_int_equal(hotspots->ranked.count, 3);
    assert_ptr_not_equal(site_of_row(hotspots, 4), site_of_row(hotspots, 6));
    assert_string_equal(join_strings(arena, &site_of_row(hotspots, 3)->candidates, " "),
                        "a.cpp:9 a.cpp:10");
}

TEST(map_places_a_region_at_a_call)
{
    write_library_and_kernels();
    assert_places("a.cpp:4? lib/each.hpp:4 a.cpp:5 a.cpp:10 lib/each.hpp:4 a.cpp:9 lib/each.hpp:4",
                  "--map", ".omp_outlined.#0x20=a.cpp:10", "--map", "line:7=a.cpp:9");
}

TEST(a_foreign_template_is_shown_at_the_functor_that_it_runs)
{
    write_file("a.cpp", "struct Force {\n    void operator()(int i) const\n    {\n        f[i] = "
                        "0;\n        f[i] += x[i];\n    }\n};\n");
    REPORT(
        "►void Kokkos::Impl::ParallelFor<Force, Range>::execute<Range>() const [clone ._omp_fn.0]",
        "○Loop 1 - a.cpp:4-5 - exec [...]", "○void std::sort<int*>(int*, int*)",
        "○void stdev::of<int>(int*)");
    assert_places("a.cpp:2? a.cpp:2 library not-found", "--src", ".");
}

TEST(a_nameless_region_is_the_trees_only_directive_or_unplaced)
{
    write_file("a.c", "int main(void)\n{\n" REGION "}\n");
    REPORT("►.omp_outlined.", "○Loop 5 -  - exec", "○main");
    assert_places("a.c:3? no-lines a.c:1", "--src", ".");
    write_file("b.c", "void f(void)\n{\n" REGION "}\n");
    assert_places("no-lines no-lines a.c:1", "--src", ".");
}

TEST(a_bad_map_names_its_fault)
{
    static const char *const cases[][2] = {{"main", "takes ROW=FILE:LINE"},
                                           {"nobody=a.c:1", "no row 'nobody'"},
                                           {"main=b.c:1", "no such file"},
                                           {"main=a.c:9", "needs a function"},
                                           {"twice=a.c:1", "several rows"}};
    write_file("a.c", "int main(void)\n{\n}\n");
    REPORT("○main", "○twice", "○twice");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(try_analysis(WORDS("report.txt", "--map", cases[i][0])));
        assert_contains(context->error.cause, cases[i][1]);
    }
}

TEST(if_constexpr_may_have_dropped_a_directive)
{
    write_file(
        "a.cpp",
        "void g() {}\ntemplate <class T> void f(T)\n{\n    if constexpr (sizeof(T) == 4) {\n" REGION
        "    } else {\n" REGION "    }\n}\n");
    REPORT("○g()", "○void f<double>(double) [clone ._omp_fn.0]",
           "○void f<float>(float) [clone .omp_outlined]");
    assert_places("a.cpp:1 ambiguous ambiguous", "--src", ".");
}

TEST(a_lambdas_regions_are_counted_within_it)
{
    write_file("a.cpp", "void f()\n{\n    auto a = [] {\n" REGION
                        "    };\n    auto b = [] {\n" REGION "    };\n" REGION "}\n");
    REPORT("○f() [clone ._omp_fn.0]", "○f()::{lambda()#2}::operator()() const [clone ._omp_fn.0]",
           "○f()::$_0::operator()() const [clone .omp_outlined]");
    assert_places("a.cpp:11 a.cpp:8 ambiguous", "--src", ".");
}

TEST(instances_of_a_plain_template_are_one_site)
{
    write_file("a.cpp", "template <class T> void f(T *a, int n)\n{\n#pragma omp parallel for\n    "
                        "for (int i = 0; i < n; i++)\n        a[i] = 1;\n}\n");
    REPORT("►.omp_outlined.", "○Loop 1 - a.cpp:4-5 - exec", "►.omp_outlined..2",
           "○Loop 2 - a.cpp:4-5 - exec");
    assert_places("a.cpp:3 a.cpp:4 a.cpp:3 a.cpp:4", "--src", ".");
}

RUN_TESTS(CASE(gcc_counts_outlined_constructs_in_source_order),
          CASE(an_ordinal_is_placed_when_all_settings_of_the_conditions_agree),
          CASE(a_task_that_copies_an_array_may_use_up_a_number),
          CASE(old_gcc_numbers_are_no_ordinals), CASE(new_clang_numbers_only_give_an_order),
          CASE(intel_names_give_a_line_or_only_a_function), CASE(fortran_names_of_each_compiler),
          CASE(clones_are_one_site_with_their_function),
          CASE(a_cut_off_name_is_a_region_when_its_loops_are_in_one),
          CASE(an_undecided_directive_leaves_the_region_at_its_function),
          CASE(a_region_in_a_library_is_shown_where_its_time_is),
          CASE(map_places_a_region_at_a_call),
          CASE(a_foreign_template_is_shown_at_the_functor_that_it_runs),
          CASE(a_nameless_region_is_the_trees_only_directive_or_unplaced),
          CASE(a_bad_map_names_its_fault), CASE(if_constexpr_may_have_dropped_a_directive),
          CASE(a_lambdas_regions_are_counted_within_it),
          CASE(instances_of_a_plain_template_are_one_site))
