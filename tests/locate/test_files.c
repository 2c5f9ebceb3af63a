#include "analysis.h"

static void write_function(const char *path, const char *name, const char *directive)
{
    write_file(path, arena_printf(arena,
                                  "void %s(int *a, int n)\n{\n%s\n    for (int i = 0; i < n; "
                                  "i++)\n        a[i] = 1;\n}\n",
                                  name, directive));
}

TEST(a_region_is_not_in_its_serial_twin)
{
    write_function("omp/a.c", "f", "#pragma omp parallel for");
    write_function("serial/a.c", "f", "");
    REPORT("►f._omp_fn.0", "○Loop 1 - a.c:4-5 - exec", "►.omp_outlined.",
           "○Loop 2 - a.c:4-5 - exec");
    assert_places("omp/a.c:3 omp/a.c:4 omp/a.c:3 omp/a.c:4", "--src", ".");
}

TEST(equal_twins_follow_the_folder_of_the_other_rows)
{
    write_function("fast/a.c", "f", "");
    write_function("slow/a.c", "f", "");
    write_function("fast/b.c", "g", "");
    write_function("fast/c.c", "h", "");
    write_function("slow/d.c", "k", "");
    REPORT("►f", "○Loop 1 - a.c:4-5 - exec", "○g");
    assert_places("fast/a.c:1? fast/a.c:4? fast/b.c:1", "--src", ".");
    REPORT("►f", "○Loop 1 - a.c:4-5 - exec", "○g", "○h");
    assert_places("fast/a.c:1 fast/a.c:4 fast/b.c:1 fast/c.c:1", "--src", ".");
    REPORT("►f", "○Loop 1 - a.c:4-5 - exec", "○g", "○h", "○k");
    assert_places("ambiguous ambiguous fast/b.c:1 fast/c.c:1 slow/d.c:1", "--src", ".");
    assert_places("slow/a.c:1 slow/a.c:4 fast/b.c:1 fast/c.c:1 slow/d.c:1", "--exclude",
                  "fast/a.c");
}

TEST(an_edited_file_does_not_lose_to_its_unbuilt_twin)
{
    static const char *const names[] = {"f", "g", "h"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        write_function(arena_printf(arena, "omp/%s.c", names[i]), names[i],
                       i ? "#pragma omp parallel for" : "\n\n\n");
        write_function(arena_printf(arena, "serial/%s.c", names[i]), names[i], "");
    }
    REPORT("►f", "○Loop 1 - f.c:4-5 - exec", "○g._omp_fn.0", "○h._omp_fn.0");
    assert_places("omp/f.c:1? omp/f.c:7? omp/g.c:3 omp/h.c:3", "--src", ".");
}

TEST(static_namesakes_in_two_files_are_ambiguous)
{
    write_file("a.c", "static void swap(void) {}\nvoid f(void) {}\n");
    write_file("b.c", "static void swap(void) {}\n");
    REPORT("○swap", "○f");
    assert_places("ambiguous a.c:2", "--src", ".");
    assert_string_equal(
        join_strings(arena, &unplaced_row(ANALYSE("report.txt"), 0)->candidates, " "),
        "a.c:1 b.c:1");
}

TEST(overloads_are_told_apart_by_type_scope_and_constness)
{
    write_file("a.cpp", "void f(int n) {}\nvoid f(Real x) {}\nvoid f(const Grid &grid) {}\nvoid "
                        "f(Mesh &mesh, int n = 1) {}\n"
                        "struct A {\n    int at() { return 0; }\n    int at() const { return 1; "
                        "}\n    void init() {}\n};\nstruct B {\n    int at() { return 2; }\n};\n");
    REPORT("○f(int)", "○f(double)", "○f(sim::Grid const&)", "○f(Mesh&, int)", "○A::at() const",
           "○A::at()", "○B::at()", "○C::at()", "○f(int, int, int)", "○init");
    assert_places(
        "a.cpp:1 a.cpp:2 a.cpp:3 a.cpp:4 a.cpp:7 a.cpp:6 a.cpp:11 not-found not-found not-found",
        "--src", ".");
}

TEST(another_row_settles_which_arm_of_an_if_was_built)
{
    write_file("a.c", "#ifdef OLD\nvoid f(int n)\n{\n#pragma omp parallel\n    "
                      "work();\n}\n#else\nvoid f(int n)\n{\n    for (int i = 0; i < n; "
                      "i++)\n#pragma omp parallel\n        work();\n}\n#endif\n");
    REPORT("○f.extracted", "►f", "○Loop 1 - a.c:10-12 - exec");
    assert_places("a.c:11 a.c:8 a.c:10", "--src", ".");
}

TEST(a_macro_that_names_a_function_may_have_several_definitions)
{
    write_file("a.c",
               "#ifdef WIDE\n#define NAME(x) x##_double\n#else\n#define NAME(x) x##_float\n#endif\n"
               "void NAME(scale)(int *a, int n)\n{\n    for (int i = 0; i < n; i++)\n        a[i] "
               "= 0;\n}\n");
    static const char *const names[] = {"►scale_double", "►scale_float"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        REPORT(names[i], "○Loop 1 - a.c:8-9 - exec");
        assert_contains(OVANNOTATE("report.txt", "--format", "quickfix").out, "a.c:8:");
    }
}

TEST(a_macro_may_rename_a_function)
{
    write_function("a.c", "smooth", "");
    REPORT("►d_smooth", "○Loop 1 - a.c:4-5 - exec", "►unrelated", "○Loop 2 - a.c:4-5 - exec");
    assert_places("a.c:1? a.c:4 not-found not-found", "--src", ".");
}

TEST(runtimes_and_libraries_are_not_placed_by_name)
{
    write_file("a.c", "int main(void) {}\nvoid memcpy(void) {}\nvoid MPI_Barrier(void) {}\nvoid "
                      "dgemm(void) {}\nvoid omp_get_num_procs(void) {}\n");
    write_function("own.c", "f", "");
    REPORT("○main", "○memcpy;libc.so.6", "○MPI_Barrier;libmpi.so.12", "○dgemm;libopenblas.so.0",
           "○omp_get_num_procs;libgomp.so.1", "►f;libown.so", "○Loop 1 - own.c:4-5 - libown.so");
    assert_places("a.c:1 library runtime library runtime own.c:1 own.c:4", "--src", ".");
    const Accounting *accounting = ANALYSE("report.txt")->accounting;
    assert_near(accounting->placed, 20, 1e-9);
    assert_near(accounting->libraries, 20, 1e-9);
    assert_near(accounting->openmp, 10, 1e-9);
    assert_near(accounting->mpi, 10, 1e-9);
}

TEST(template_arguments_tell_overloads_apart_and_an_alias_is_neutral)
{
    write_file("a.cpp", "void f(Grid<double> &grid) {}\nvoid f(std::vector<Grid<double> *> &grids) "
                        "{}\nvoid g(Vec &v) {}\nvoid g(std::vector<float> &v) {}\n");
    REPORT("○f(wave::Grid<double>&)",
           "○f(std::vector<wave::Grid<double>*, std::allocator<wave::Grid<double>*> >&)",
           "○g(std::vector<double, std::allocator<double> >&)",
           "○g(std::vector<float, std::allocator<float> >&)");
    assert_places("a.cpp:1 a.cpp:2 a.cpp:3 a.cpp:4", "--src", ".");
}

TEST(an_external_function_is_in_the_file_that_was_built)
{
    write_file("a.c", "void swap(void) {}\nvoid f(void) {}\n");
    write_file("old_a.c", "void swap(void) {}\n");
    REPORT("○swap", "○f");
    assert_places("a.c:1 a.c:2", "--src", ".");
}

TEST(a_namesake_with_a_closing_brace_at_the_line_is_not_the_file)
{
    write_file("x/each.h", "void each(int n)\n{\n    int i;\n    for (i = 0; i < n; i++) {\n       "
                           " work();\n    }\n}\n");
    write_file(
        "y/each.h",
        "void each(int n) {\n    for (int i = 0; i < n; i++) {\n        work();\n    }\n}\n");
    REPORT("►.omp_outlined.", "○Loop 1 - each.h:4-4 - exec [...]");
    assert_places("x/each.h:4? x/each.h:4", "--src", ".");
}

RUN_TESTS(CASE(a_region_is_not_in_its_serial_twin),
          CASE(equal_twins_follow_the_folder_of_the_other_rows),
          CASE(an_edited_file_does_not_lose_to_its_unbuilt_twin),
          CASE(static_namesakes_in_two_files_are_ambiguous),
          CASE(overloads_are_told_apart_by_type_scope_and_constness),
          CASE(another_row_settles_which_arm_of_an_if_was_built),
          CASE(a_macro_that_names_a_function_may_have_several_definitions),
          CASE(a_macro_may_rename_a_function), CASE(runtimes_and_libraries_are_not_placed_by_name),
          CASE(template_arguments_tell_overloads_apart_and_an_alias_is_neutral),
          CASE(an_external_function_is_in_the_file_that_was_built),
          CASE(a_namesake_with_a_closing_brace_at_the_line_is_not_the_file))
