// Parsing what does not build as it is checked out.
#include "analysed.h"

#include "analysis.h"

// The verdict on the first loop of `kernel`, or "none" when it was not parsed.
static const char *verdict_of(const char *path, const char *head, const char *body)
{
    Strings names = strings_of(WORDS("kernel"));
    Analysed analysed = analyse_functions(
        path, arena_printf(arena, "%s\nvoid kernel(int n, real *a)\n{\n%s\n}\n", head, body),
        &names);
    const Construct *loop = loop_in_function(&analysed, 0, 0);
    while (loop->kind != CONSTRUCT_LOOP)
        loop = loop->children.items[0];
    const NestFacts *facts = loops_facts(analysed.loops, loop);
    return facts ? iteration_verdict_name(facts->verdict) : "none";
}

TEST(a_generated_header_is_made_from_its_template)
{
    write_file("cmake/config.h.in", "#cmakedefine SINGLE\r\n#cmakedefine01 CHECKED\r\n"
                                    "#cmakedefine NAME \"@NAME@\"\r\n#define WIDTH @WIDTH@\r\n"
                                    "@EXTRA_LINES@\r\n#define PADDED (WIDTH + 2)\r\n"
                                    "#ifndef SINGLE\r\ntypedef double real;\r\n#endif\r\n");
    const char *head = "#include \"app/config.h\"";
    assert_string_equal(verdict_of("k.c", head, "for (int i = 0; i < n; i++) a[i] = CHECKED;"),
                        "independent");
    // With a guessed width of 1, these iterations would never meet.
    assert_string_equal(
        verdict_of("k.c", head, "for (int i = 0; i < PADDED; i++) a[i] = a[i + 5];"), "none");
    assert_string_equal(
        verdict_of("k.c", head,
                   "for (int i = 0; i < n; i++) {\n#ifdef SINGLE\na[0] = i;\n#endif\n}"),
        "none");
}

TEST(a_macro_that_is_a_pragma_does_not_stop_the_parse)
{
    write_file("pragmas.h",
               "#include \"lost.h\"\ntypedef double real;\n"
               "#ifdef FAST\n#define IVDEP #pragma ivdep\n#else\n#define IVDEP\n#endif\n"
               "#define PLAIN #pragma omp simd\n#define PRAGMA(x) _Pragma(#x)\n"
               "#define UNROLL(n) PRAGMA(GCC unroll n)\n"
               "#define CLEAR _Pragma(\"ivdep\") a[0] = 0;\n");
    const char *const macros[] = {"IVDEP", "PLAIN", "UNROLL((4))", "PRAGMA(omp simd)", "CLEAR"};
    for (size_t i = 0; i < COUNT_OF(macros); i++) {
        const char *body = arena_printf(
            arena, "for (int i = 0; i < n; i++) {\n%s\nfor (int j = 0; j < 9; j++) a[i] += j;\n}",
            macros[i]);
        assert_string_equal(verdict_of("k.c", "#include \"pragmas.h\"", body),
                            i + 1 < COUNT_OF(macros) ? "independent" : "dependent");
    }
}

TEST(an_angled_header_of_the_tree_is_the_applications)
{
    write_file("include/app/own.h",
               "typedef double real;\nstatic inline int at(int i) { return i; }\n");
    assert_string_equal(
        verdict_of("k.c", "#include <app/own.h>", "for (int i = 0; i < n; i++) a[at(i)] = i;"),
        "independent");
}

static const char STEPPING[] = "for (int i = 0; i < n; i++) a[i * STEP] = a[i * STEP] * 2 + i;";

TEST(a_fragment_is_parsed_within_its_includer)
{
    write_file("all.h", "#include \"parts/k.h\"\n");
    assert_string_equal(verdict_of("parts/k.h", "", STEPPING), "none");
    write_file("main.c", "typedef double real;\n#define STEP 1\n#include \"all.h\"\n");
    write_file("old.c", "// #include \"all.h\"\n");
    assert_string_equal(verdict_of("parts/k.h", "", STEPPING), "independent");
    write_file("main.c", "typedef double real;\n#define STEP 0\n#include \"all.h\"\n");
    assert_string_equal(verdict_of("parts/k.h", "", STEPPING), "dependent");
    // Which of the two was profiled is unknown.
    write_file("old.c", "typedef double real;\n#define STEP 1\n#include \"all.h\"\n");
    assert_string_equal(verdict_of("parts/k.h", "", STEPPING), "none");
}

TEST(a_fragment_must_be_read_once)
{
    write_file("main.cpp",
               "typedef double real;\nnamespace one {\n#define STEP 1\n#include \"k.c\"\n}\n"
               "#undef STEP\nnamespace two {\n#define STEP 0\n#include \"k.c\"\n}\n");
    assert_string_equal(verdict_of("k.c", "", STEPPING), "none");
    assert_string_equal(verdict_of("k.c", "#ifndef ONCE\n#define ONCE",
                                   arena_printf(arena, "%s\n}\n#endif\nvoid other() {", STEPPING)),
                        "independent");
}

static bool has_fix(const Hotspots *hotspots)
{
    ARRAY_EACH (site, &hotspots->sites)
        ARRAY_EACH (hint, &(*site)->hints)
            if ((*hint)->fix)
                return true;
    return false;
}

static void write_sum(const char *head, const char *producer)
{
    write_file("k.c", arena_printf(
                          arena,
                          "%s\ndouble kernel(int n, const real *a)\n{\n    double s = 0;\n"
                          "    for (int i = 0; i < n; i++)\n        s += a[i];\n    return s;\n}\n",
                          head));
    write_file("report.txt",
               arena_printf(arena,
                            "Name\tModule\tCoverage (%%)\tCompilation Options\n"
                            "►kernel+\texec\t90\t%s 12.2.0 -march=x86-64-v3 -O3 -fopenmp-simd\n"
                            "○Loop 1 - k.c:5-6 - exec\t\t90\t\n",
                            producer));
}

TEST(a_fix_in_a_fragment_is_checked_within_its_includer)
{
    write_sum("", "GNU C17");
    write_file("main.c", "typedef double real;\n#include \"k.c\"\n");
    assert_true(has_fix(ANALYSE("report.txt", "--all")));
    // The check turns OpenMP on, and would see none of the file.
    write_file("main.c", "typedef double real;\n#ifndef _OPENMP\n#include \"k.c\"\n#endif\n");
    assert_false(has_fix(ANALYSE("report.txt", "--all")));
}

TEST(a_c_file_may_be_built_as_cxx)
{
    const char *head = "namespace app { using real = double; } using app::real;";
    write_sum(head, "GNU C++17");
    assert_true(has_fix(ANALYSE("report.txt", "--all")));
    write_sum(head, "GNU C17");
    assert_false(has_fix(ANALYSE("report.txt", "--all")));
    assert_true(has_fix(ANALYSE("report.txt", "--all", "--", "-x", "c++")));
    const char *const commands[] = {"cc -xc++", "g++", "g++ -x c"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        write_file(
            "compile_commands.json",
            arena_printf(arena,
                         "[{\"directory\": \".\", \"file\": \"k.c\", \"command\": \"%s -c k.c\"}]",
                         commands[i]));
        assert_int_equal(has_fix(ANALYSE("report.txt", "--all")), i < 2);
    }
}

RUN_TESTS(CASE(a_fragment_is_parsed_within_its_includer), CASE(a_fragment_must_be_read_once),
          CASE(a_fix_in_a_fragment_is_checked_within_its_includer),
          CASE(a_c_file_may_be_built_as_cxx),
          CASE(an_angled_header_of_the_tree_is_the_applications),
          CASE(a_generated_header_is_made_from_its_template),
          CASE(a_macro_that_is_a_pragma_does_not_stop_the_parse))
