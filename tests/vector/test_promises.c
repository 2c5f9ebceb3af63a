// Where gcc needs more than a flag or a directive, the advice names the rest or is not given.
#include "fixture.h"

#include <string.h>

#define CLANG "clang version 16.0.3 clang -march=x86-64-v3 -O3 -fopenmp -c kernel.c"
#define HOT_OVER_I "\nfor (i = 0; i < n; i++) // hot\n"
#define OVER_ROWS "for (j = 0; j < n; j++)" HOT_OVER_I

static const char *said_of(const char *body)
{
    return hints_of_body(body, AVX2_GCC).all;
}

static const char *said_of_file(const char *path, const char *source)
{
    write_case(path, source, AVX2_GCC);
    return HINTS("--src", ".").all;
}

static const char *json_of(const char *source)
{
    write_case("kernel.c", source, AVX2_GCC);
    return OVANNOTATE("report.txt", "--src", ".", "--format", "json").out;
}

TEST(a_declared_sum_needs_its_rows_in_local_pointers)
{
    assert_contains(said_of(OVER_ROWS "s += rows[j][i] * rows[m][i];"),
                    "; also read rows[j] and rows[m] into local variables before the loop");
    assert_contains(said_of(HOT_OVER_I "s += a[p[m] + i];"), "; also read p[m] into a local");
    assert_lacks(said_of(OVER_ROWS "s += z[j][i] * bodies->mass;"), "also read");
    assert_lacks(hints_of_body(OVER_ROWS "s += rows[j][i];", CLANG).all, "also read");
}

TEST(a_declared_sum_needs_the_pointer_behind_a_container)
{
    static const char source[] = "#include <vector>\n"
                                 "float kernel(const std::vector<float> &v, unsigned long n) {\n"
                                 "float s = 0;\n"
                                 "for (unsigned long i = 0; i < %s; i++) // hot\n"
                                 "s += v[i];\n"
                                 "return s; }\n";
    assert_contains(said_of_file("kernel.cpp", arena_printf(arena, source, "n")),
                    "also read the pointer behind v[i]");
    assert_lacks(said_of_file("kernel.cpp", arena_printf(arena, source, "v.size()")), "also read");
}

TEST(no_fix_declares_a_sum_that_it_would_slow)
{
    static const char source[] = "double kernel(%s **rows, int j, int n) {\n"
                                 "double s = 0;\n"
                                 "for (int i = 0; i < n; i++) // hot\n"
                                 "s += rows[j][i];\n"
                                 "return s; }\n";
    assert_lacks(json_of(arena_printf(arena, source, "float")), "\"edits\"");
    assert_contains(json_of(arena_printf(arena, source, "double")), "\"edits\"");
}

TEST(a_sum_under_a_condition_needs_masks)
{
    assert_contains(said_of(HOT_OVER_I "if (a[i] > 0) s += a[i];"), "add -fno-trapping-math");
    assert_contains(said_of(HOT_OVER_I "s += a[i] / (b[i] > 1 ? b[i] : 1);"), "-fno-trapping-math");
    assert_lacks(said_of(HOT_OVER_I "if (a[i] > s) s = a[i];"), "-fno-trapping-math");
    assert_contains(json_of("double kernel(double *a, int n) {\n"
                            "double s = 0;\n"
                            "for (int i = 0; i < n; i++) // hot\n"
                            "if (a[i] > 0) s += a[i];\n"
                            "return s; }\n"),
                    "\"-fno-trapping-math\"");
}

TEST(an_unchanging_call_must_leave_the_loop)
{
    assert_contains(said_of(HOT_OVER_I "s += a[i] * cos(b[0]);"), "; also compute cos(b[0])");
    assert_lacks(said_of(HOT_OVER_I "s += a[i] * cos(1.0) * pow(b[0], 2);"), "also compute");
}

TEST(an_int_offset_under_a_condition_must_be_widened)
{
    assert_contains(said_of(HOT_OVER_I "if (b[i] > 0) a[i + m] /= b[i];"),
                    "; also compute the index of a[i + m]");
    assert_lacks(said_of(HOT_OVER_I "if (b[i + m] > 0) a[i + m - 1] /= b[i];"), "the index of");
    assert_lacks(said_of(HOT_OVER_I "if (b[i] > 0) a[i + 1] /= b[i];"), "the index of");
}

TEST(a_counter_must_be_as_wide_as_its_bound)
{
    static const char loop[] = "size_t count = n;\nfor (%s u = 0; u < count; u++) // hot\n"
                               "a[u] = sqrt(b[u]);";
    assert_contains(said_of(arena_printf(arena, loop, "unsigned")), "; also make u a size_t");
    assert_lacks(said_of(arena_printf(arena, loop, "size_t")), "also make");
}

TEST(no_flag_is_advised_beside_what_gcc_keeps_scalar)
{
    static const char *const bodies[] = {
        HOT_OVER_I "a[i] = pow(b[i], 4.0 / 3);",
        "double third = 1.0 / 3;" HOT_OVER_I "a[i] = pow(b[i], -third);",
        HOT_OVER_I "{ double next = s + 0.1; a[i] = exp(s + next); s = next; }",
        HOT_OVER_I "{ a[i] = sqrt(b[i]); if (a[i] < s) ++*p; }",
        HOT_OVER_I "{ a[k] = sqrt(s * i); if (a[k] < s) ++*p; k++; }",
        "float x = 0;" HOT_OVER_I "{ a[i] = exp(x); x += s; }",
        "struct { double v[16]; } *big = (void *)a, one;" HOT_OVER_I
        "{ one = big[i]; b[i] = sqrt(one.v[0]); }",
        HOT_OVER_I "{ if (m) s += a[i]; if (k) s += b[i]; if (n > 9) s += a[i] * b[i]; }",
        "#define FIRST 2\n#define COUNT 3\n#define FIELDS (FIRST + COUNT)" HOT_OVER_I
        "a[i] = exp(b[FIELDS * i]);",
        HOT_OVER_I "s += m ? exp(a[i]) : a[i];",
    };
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        const char *said = said_of(bodies[i]);
        assert_lacks(said, "build this file");
        assert_lacks(said, "-fno-");
        assert_lacks(said, "omp simd");
    }
}

TEST(fast_math_frees_a_sum_too)
{
    CHECK_EXAMPLES(AVX2_GCC, {"s += exp(a[i]);", "call"}, {"s += sqrt(a[i]);", "call reduction"},
                   {"float t = 0;" HOT_OVER_I "t += exp(a[i]);\ns = t;", "call reduction"},
                   {"b[0] += exp(a[i]);", "call reduction"});
}

TEST(a_table_of_a_function_may_need_a_second_flag)
{
    assert_contains(said_of(HOT_OVER_I "a[i] = exp(s * i);"), "add -fno-tree-pre too");
    assert_lacks(said_of(HOT_OVER_I "a[i] = exp(s * b[i]);"), "-fno-tree-pre");
    assert_lacks(said_of("for (i = 0, s = 0.0; i < n; i++) // hot\ns += exp(b[i]);"),
                 "-fno-tree-pre");
}

TEST(a_directive_that_needs_only_simd_is_not_hidden_by_a_guard)
{
    write_case("kernel.c",
               "void clear(double *a, int n) {\n"
               "#ifdef _OPENMP\n#pragma omp parallel for\n#endif\n"
               "for (int i = 0; i < n; i++) a[i] = 0; }\n"
               "double kernel(double *a, int n) {\n"
               "double s = 0;\n"
               "for (int i = 0; i < n; i++) // hot\n"
               "s += a[i];\n"
               "return s; }\n",
               "GNU C17 12.2.0 -march=x86-64-v3 -O3");
    const char *json = OVANNOTATE("report.txt", "--src", ".", "--format", "json").out;
    assert_contains(json, "\"-fopenmp-simd\"");
    assert_lacks(json, "#ifdef _OPENMP\\n#pragma omp simd");
}

#define FOUR_STORES "{ a[i] = f(e[i]); b[i] = g[i] * 2; c[i] = e[i] * 3; d[i] = g[i] * e[i]; }\n"

TEST(only_a_known_allocator_keeps_arrays_apart)
{
    static const char source[] =
        "#include <stdlib.h>\n#define f(x) (x)\n%s\nvoid use(double *, ...);\n"
        "void kernel(int n, double *e, double *g) {\n"
        "double *a = fresh(n), *b = fresh(n), *c = fresh(n), *d = fresh(n);\n"
        "for (int i = 0; i < n; i++) // hot\n" FOUR_STORES "use(a, b, c, d); }\n";
    static const struct {
        const char *declaration;
        bool is_known;
    } cases[] = {{"#define fresh(n) malloc(8 * n)", true},
                 {"void *fresh(int) __attribute__((malloc));", true},
                 {"static void *fresh(int n) { return calloc(n, 8); }", true},
                 {"void *pool_alloc(int);\n#define fresh pool_alloc", false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *said =
            said_of_file("kernel.c", arena_printf(arena, source, cases[i].declaration));
        assert_true((strstr(said, "may overlap") == NULL) == cases[i].is_known);
    }
}

TEST(a_parallel_region_loses_restrict)
{
    static const char source[] = "#include <math.h>\n#define f sqrt\n#define P double *restrict\n"
                                 "void kernel(int n, P a, P b, P c, P d, P e, P g) {\n%s\n"
                                 "for (int i = 0; i < n; i++) // hot\n" FOUR_STORES "}\n";
    assert_contains(
        said_of_file("kernel.c", arena_printf(arena, source, "#pragma omp parallel for")),
        "; also add simd to its directive");
    assert_lacks(said_of_file("kernel.c", arena_printf(arena, source, "")), "simd");
}

RUN_TESTS(CASE(a_declared_sum_needs_its_rows_in_local_pointers),
          CASE(a_declared_sum_needs_the_pointer_behind_a_container),
          CASE(no_fix_declares_a_sum_that_it_would_slow), CASE(a_sum_under_a_condition_needs_masks),
          CASE(an_unchanging_call_must_leave_the_loop),
          CASE(an_int_offset_under_a_condition_must_be_widened),
          CASE(a_counter_must_be_as_wide_as_its_bound),
          CASE(no_flag_is_advised_beside_what_gcc_keeps_scalar), CASE(fast_math_frees_a_sum_too),
          CASE(a_table_of_a_function_may_need_a_second_flag),
          CASE(a_directive_that_needs_only_simd_is_not_hidden_by_a_guard),
          CASE(only_a_known_allocator_keeps_arrays_apart), CASE(a_parallel_region_loses_restrict))
