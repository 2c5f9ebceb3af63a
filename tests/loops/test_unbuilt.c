// Parsing what does not build as it is checked out.
#include "analysed.h"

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

RUN_TESTS(CASE(an_angled_header_of_the_tree_is_the_applications),
          CASE(a_generated_header_is_made_from_its_template),
          CASE(a_macro_that_is_a_pragma_does_not_stop_the_parse))
