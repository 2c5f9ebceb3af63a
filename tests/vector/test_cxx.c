// The source rules on C++: accessors, containers, lambdas and templates.
#include "fixture.h"

#include <string.h>

static void check_body(const char *body, const char *rules)
{
    write_file(
        "grid.h",
        "#pragma once\n"
        "#include <algorithm>\n#include <vector>\n"
        "template <class T> struct Grid {\n"
        "    T *data; long width;\n"
        "    T &operator()(long i, long j) const { return data[i + j * width]; }\n"
        "    T &checked(long i) const { if (data[i] < 0) throw 1; return data[i]; }\n"
        "};\n"
        "struct Model { virtual double at(double) const = 0; double total; };\n"
        "struct Fixed final : Model { double at(double x) const override { return x; } };\n");
    Result result = hints_of_file(
        "kernel.cpp",
        arena_printf(
            arena,
            "#include \"grid.h\"\n"
            "void kernel(int n, Grid<double> &g, Grid<double> &h, std::vector<double> &v,\n"
            "    const std::vector<int> &p, Model &model, Fixed &fixed, double &s) {\n"
            "for (int j = 0; j < n; j++)\n"
            "%s\n}\n",
            body));
    if (!same_string(result.rules, rules) || strstr(result.err, "few vectorization"))
        test_fail("%s\nwanted '%s', got '%s'\n%s%s", body, rules, result.rules, result.messages,
                  result.err);
}

#define LOOP "for (int i = 1; i < n; i++) // hot\n"

TEST(a_loop_in_a_try_block_is_understood)
{
    check_body("try {\n" LOOP "g(j, i) = 0;\n} catch (...) {}", "stride");
    static const char whole_body[] = "double kernel(int n, double *a) try {\ndouble s = 0;\n"
                                     "for (int i = 0; i < n; i++) // hot\ns += a[i];\nreturn s;\n"
                                     "} catch (...) { return 0; }\n";
    assert_string_equal(hints_of_file("kernel.cpp", whole_body).rules, "reduction");
}

TEST(what_a_handler_reads_is_read_after_the_loop)
{
    static const char source[] =
        "void risky();\nint kernel(int n, double *a) {\nint i = 0;\ndouble s = 0;\ntry {\n"
        "for (i = 0; i < n; i++) // hot\ns += a[i];\nrisky();\n} catch (...) { %s }\nreturn "
        "0;\n}\n";
    assert_string_equal(hints_of_file("kernel.cpp", arena_printf(arena, source, "")).rules, "");
    assert_string_equal(
        hints_of_file("kernel.cpp", arena_printf(arena, source, "return s > 0;")).rules,
        "reduction");
}

TEST(accessors_are_inlined)
{
    check_body(LOOP "g(i, j) = h(i - 1, j) + h(i, j + 1);", "");
    check_body(LOOP "g(j, i) = 0;", "stride");
    check_body(LOOP "g(i, j) += g(i - 1, j);", "dependence");
    check_body(LOOP "g(i, j) += g(i, j - 1);", "");
    check_body(LOOP "g(i, j) = h(p[j * 9 + i], 0);", "gather");
    check_body(LOOP "v[i] = g.checked(i);", "exit");
}

TEST(standard_containers_are_arrays)
{
    check_body(LOOP "v[i] = std::max(v[i], 0.0);", "");
    check_body(LOOP "v[i] += v[i - 1];", "dependence");
    check_body(LOOP "s = std::min(s, v[i]);", "reduction");
    check_body(LOOP "v.push_back(i);", "");
    check_body("for (int i : p) // hot\n v[i] *= 2;", "gather");
    check_body("for (double &x : v) // hot\n x *= 2;", "");
    check_body("for (auto it = v.begin(); it != v.end(); ++it) // hot\n *it += 1;", "");
}

TEST(only_a_dispatched_method_is_a_call)
{
    check_body(LOOP "v[i] = model.at(v[i]);", "call");
    check_body(LOOP "v[i] = fixed.at(v[i]);", "");
    check_body(LOOP "model.total += v[i];", "reduction");
}

TEST(a_copy_of_a_struct_is_not_its_original)
{
    const char *head = "struct Point { double x; };\n"
                       "Point operator+(Point a, const Point &b) { a.x += b.x; return a; }\n"
                       "void operator+=(Point &a, const Point &b) { a.x += b.x; }\n"
                       "void kernel(int n, Point *p, Point origin) {\n" LOOP;
    assert_string_equal(
        hints_of_file("k.cpp", arena_printf(arena, "%s p[i] = origin + p[i];\n}\n", head)).rules,
        "");
    assert_string_equal(
        hints_of_file("k.cpp", arena_printf(arena, "%s origin += p[i];\n}\n", head)).rules,
        "reduction");
}

TEST(a_template_is_judged_where_its_types_do_not_matter)
{
    const char *head =
        "template <class T> T kernel(int n, T *a, const T *b, const int *p) {\nT s = 0;\n" LOOP;
    assert_string_equal(
        hints_of_file("k.cpp", arena_printf(arena, "%s a[i] = b[p[i]];\nreturn s; }\n", head))
            .rules,
        "gather");
    assert_string_equal(
        hints_of_file("k.cpp", arena_printf(arena, "%s s += a[i];\nreturn s; }\n", head)).rules,
        "");
}

TEST(a_lambda_is_the_body_of_its_library_loop)
{
    Result result =
        hints_of_file("k.cpp", "#include \"forall.h\"\n"
                               "void kernel(int n, double *a, const double *b, const int *p) {\n"
                               "    forall(n, [=](int i) {\n"
                               "        if (a[i] < 0) return; // hot\n"
                               "        a[i] = b[p[i]];\n"
                               "    });\n"
                               "}\n");
    assert_string_equal(result.rules, "gather");
    write_file(
        "forall.h",
        "template <class F> void forall(int n, F f) { for (int i = 0; i < n; i++) f(i); }\n");
    assert_string_equal(HINTS("--src", ".").rules, "gather");
}

TEST(a_loop_of_intrinsics_is_vectorized_already)
{
    assert_string_equal(hints_of_file("k.cpp",
                                      "typedef double Pack __attribute__((vector_size(32)));\n"
                                      "void kernel(int n, Pack *a, const int *p) {\n" LOOP
                                      "a[i] = a[p[i]];\n}\n")
                            .rules,
                        "");
}

TEST(a_default_argument_is_blamed_on_no_line)
{
    write_case("kernel.cpp",
               "struct S { S(); ~S(); };\nvoid g(int, S s = S());\n"
               "void kernel(int n) {\nfor (int i = 0; i < n; i++) // hot\n    g(i);\n}\n",
               PLAIN_GCC);
    assert_string_equal(JSON_STRING(OVANNOTATE_JSON("report.txt"), "/sites/1/iterations/because"),
                        "part of what it does is not understood");
}

RUN_TESTS(CASE(a_default_argument_is_blamed_on_no_line), CASE(a_loop_in_a_try_block_is_understood),
          CASE(what_a_handler_reads_is_read_after_the_loop), CASE(accessors_are_inlined),
          CASE(standard_containers_are_arrays), CASE(only_a_dispatched_method_is_a_call),
          CASE(a_copy_of_a_struct_is_not_its_original),
          CASE(a_template_is_judged_where_its_types_do_not_matter),
          CASE(a_lambda_is_the_body_of_its_library_loop),
          CASE(a_loop_of_intrinsics_is_vectorized_already))
