// Each rule on C loops where it must fire, and where it must not. A body without a mark runs in
// `for (i = 1; i < n; i++)`.
#include "fixture.h"

#define HEAVY "(((b[i] * s + 1) * b[i] + 2) * b[i] + 3) * b[i] + 4"

TEST(plain_loops_get_no_hint)
{
    CHECK_EXAMPLES(PLAIN_GCC, {"a[i] += s * b[i];", ""}, {"a[i] = b[i - 1] + b[i + 1];", ""},
                   {"if (b[i] > 0) a[i] = b[i]; else a[i] = -b[i];", ""},
                   {"if (b[i] > 0) continue; a[i] = 0;", ""}, {"*a++ = *b++;", ""},
                   {"if (b[i] > 0) goto done; a[i] = 0; done: b[i] = 1;", ""},
                   {"for (i = n - 1; i >= 0; i--) // hot\n a[i] = b[i];", ""},
                   {"for (; n--;) // hot\n a[n] = b[n];", ""},
                   {"do { // hot\n a[i] = b[i]; } while (++i < n);", ""});
}

TEST(gather)
{
    CHECK_EXAMPLES(PLAIN_GCC, {"a[i] = b[p[i]];", "gather"}, {"a[p[i]] = b[i];", "gather"},
                   {"k = p[i]; a[i] = b[2 * k + 1];", "gather"}, {"a[i] = b[(int)a[i]];", ""},
                   {"p[i] = p[p[i] + n];", ""}, {"a[i] = *(b + p[i]);", "gather"},
                   {"a[i] = b[p[m] + i];", ""}, {"a[i] = p[i] * b[i];", ""},
                   {"k = p[i]; k = i; a[i] = b[k];", ""}, {"a[i] = rows[m][i];", ""},
                   {"if (0) a[i] = b[p[i]];", ""});
    Result result =
        hints_of_body("for (i = 0; i < n; i++) { // hot\nk = p[i];\na[i] = b[k];\n}", PLAIN_GCC);
    assert_contains(result.messages, "gather@11: b[k] is a gather through p[i]; ");
}

TEST(stride)
{
    CHECK_EXAMPLES(
        PLAIN_GCC,
        {"for (j = 0; j < n; j++)\nfor (i = 0; i < n; i++) // hot\n a[i] += z[i][j];", "stride"},
        {"for (j = 0; j < n; j++)\nfor (i = 0; i < n; i++) // hot\n a[i * m + j] = 0;", "stride"},
        {"a[i] = s * rows[i][m];", "stride"}, {"bodies[i].x += s;", "stride"},
        {"a[4 * i] *= s;", "stride"},
        {"for (j = 0; j < n; j++)\nfor (i = 0; i < n; i++) // hot\n a[i] += z[j][i];", ""},
        {"a[2 * i] = 0; a[2 * i + 1] = 1;", ""}, {"bodies[i].x = bodies[i].y + bodies[i].z;", ""},
        {"a[i * m] = 0;", ""}); // m may well be 1
    assert_contains(
        hints_of_body("for (i = 0; i < n; i++) // hot\nbodies[i].x = 0;", PLAIN_GCC).messages,
        "bodies[i].x moves by 40 bytes in each iteration, of which the loop uses 8");
}

TEST(swapping_loops_is_no_advice_for_a_transposition)
{
    const char *nest = "for (j = 0; j < n; j++)\nfor (i = 0; i < n; i++) // hot\n";
    assert_contains(
        hints_of_body(arena_printf(arena, "%s a[i] += z[i][j];", nest), PLAIN_GCC).messages,
        "swap");
    const char *messages =
        hints_of_body(arena_printf(arena, "%s a[j * n + i] = z[i][j];", nest), PLAIN_GCC).messages;
    assert_contains(messages, "step the loop over j by four");
    assert_lacks(messages, "swap");
}

TEST(reduction)
{
    CHECK_EXAMPLES(
        PLAIN_GCC, {"s += a[i] * b[i];", "reduction"}, {"s = a[i] + s - b[i];", "reduction"},
        {"s *= a[i];", "reduction"}, {"if (a[i] > 0) s += a[i];", "reduction"},
        {"if (a[i] > s) s = a[i];", "reduction"}, {"s = fmax(s, a[i]);", "reduction"},
        {"if (a[i] > s) { s = a[i]; k = i; }", "dependence"}, {"b[m] += a[i];", "reduction"},
        {"k += p[i];", ""}, {"k |= p[i];", ""}, {"if (p[i] > k) k = p[i];", ""},
        {"if (a[i] > 0) k++;", ""}, {"s = a[i]; s += b[i]; a[i] = s;", ""},
        {"#pragma omp simd reduction(+ : s)\nfor (i = 0; i < n; i++) // hot\n s += a[i];", ""},
        {"for (i = 0; i < 3; i++) // hot\n s += a[i];", ""},
        {"#pragma omp parallel for reduction(max : k) reduction(+ : s)\nfor (j = 0; j < n; j++)\n"
         "for (i = 0; i < n; i++) // hot\n s += a[i];",
         "reduction"},
        {"#pragma clang loop vectorize(enable)\nfor (i = 0; i < n; i++) // hot\n s += a[i];", ""});
    CHECK_EXAMPLES(PLAIN_GCC " -ffast-math", {"s += a[i];", ""});
    CHECK_EXAMPLES(PLAIN_GCC " -Ofast -fno-fast-math", {"s += a[i];", "reduction"});
    CHECK_EXAMPLES("--intel -O2 -xHost", {"s += a[i];", ""});
    assert_contains(hints_of_body("for (i = 0; i < n; i++) // hot\ns += a[i];", CUT_OFF).messages,
                    "unless built with -ffast-math");
}

TEST(dependence)
{
    CHECK_EXAMPLES(
        PLAIN_GCC, {"a[i] = a[i - 1] + b[i];", "dependence"},
        {"z[m][i] = z[m][i - 1];", "dependence"}, {"a[i] = 1; b[i] = a[i + 1];", "dependence"},
        {"s += a[i]; b[i] = s;", "dependence"}, {"s = s * 2 + a[i];", "dependence"},
        {"if (b[i] > 0) a[k++] = b[i];", ""}, {"if (b[i] > 0) a[k++] = " HEAVY ";", "dependence"},
        {"if (b[i] > 0) a[p[0]++] = " HEAVY ";", "dependence"}, {"a[p[i]] += b[i];", "gather"},
        {"a[p[i]] += " HEAVY ";", "dependence gather"}, {"a[i] = a[p[i]];", "gather"},
        {"k = p[k];", "dependence"}, {"a[i] = a[i + 1];", ""}, {"a[i] = a[i - 8];", ""},
        {"a[i] = a[i + m];", ""}, {"a[i + 1] = 1; b[i] = a[i];", ""},
        {"z[m][i] = z[m - 1][i - 1];", ""}, {"a[k++] = b[i];", ""},
        {"if (b[i] > 0) a[k++] = 1; else a[k++] = 2;", ""}, {"if (m) k++; a[k] = b[i];", ""},
        {"if (a[i] > 0) k = i;", ""}, {"for (i = n; i > 0; i--) // hot\n a[i] = a[i - 1];", ""},
        {"#pragma GCC ivdep\nfor (i = 0; i < n; i++) // hot\n a[p[i]] += 1;", "gather"},
        {"#pragma omp parallel for\nfor (i = 0; i < n; i++) // hot\n a[p[i]] += 1;", "gather"});
    // A default counts for its own switch, so every path sets k.
    CHECK_EXAMPLES(PLAIN_GCC,
                   {"switch (m) { default: k = i; break; case 1: switch (n) { default: k = i; } } "
                    "a[i] = a[k - 1] + b[i];",
                    "dependence"});
    assert_contains(
        hints_of_body("for (i = 1; i < n; i++) // hot\na[i] += a[i - 1];", PLAIN_GCC).messages,
        "dependence@10: a[i - 1] reads what the iteration before wrote to a[i]");
}

TEST(call)
{
    CHECK_EXAMPLES(
        PLAIN_GCC, {"a[i] = elsewhere(b[i]);", "call"}, {"a[i] = f(b[i]);", "call"},
        {"a[i] = rand();", "call"}, {"a[i] = exp(b[i]);", "call"}, {"a[i] = sqrt(b[i]);", "call"},
        {"s += elsewhere(b[i]);", "call"}, {"a[i] = square(b[i]);", ""}, {"a[i] = fabs(b[i]);", ""},
        {"a[i] = pow(b[i], 2);", ""}, {"a[i] = pow(b[i], 3.0);", "call"},
        {"a[i] = pow(b[i], 3.5);", "call"}, {"printf(\"%g\", a[i]);", ""},
        {"rows[i] = malloc(8);", ""}, {"double *t = malloc(8); a[i] = f(*t); free(t);", "call"},
        {"a[i] = sqrt(a[i - 1]);", ""}, {"a[i] = b[i] * exp(s);", ""},
        {"if (m) printf(\"%d\", i); a[i] = 0;", ""});
    CHECK_EXAMPLES(PLAIN_GCC " -ffast-math -flto", {"a[i] = exp(sqrt(elsewhere(b[i])));", ""});
    CHECK_EXAMPLES(PLAIN_GCC " -fno-math-errno", {"a[i] = sqrt(b[i]);", ""});
    CHECK_EXAMPLES(CUT_OFF, {"a[i] = sqrt(b[i]);", ""});
    assert_string_equal(hints_of_file("k.c",
                                      "#pragma omp declare simd\ndouble g(double);\n"
                                      "void kernel(int n, double *a) {\n"
                                      "for (int i = 0; i < n; i++) // hot\n a[i] = g(a[i]);\n}\n")
                            .rules,
                        "");
}

TEST(early_exit)
{
    CHECK_EXAMPLES(PLAIN_GCC, {"if (a[i] < 0) break;", "exit"}, {"if (a[i] < 0) return 0;", "exit"},
                   {"if (a[i] < 0) { puts(\"negative\"); abort(); }", "exit"},
                   {"a[i] = rand(); if (a[i] < 0) break;", "call"},
                   {"for (i = 0; i < n; i++) // hot\n if (a[i] < 0) goto out;\nout:;", "exit"},
                   {"while (a[i] > 0) // hot\n i++;", ""}, {"if (m) break; a[i] = 0;", ""},
                   {"for (i = 0; i < p[m]; i++) // hot\n p[i] = 0;", ""},
                   {"scanf(\"%d\", &k);\nfor (i = 0; i < k; i++) // hot\n p[i] = i;", ""},
                   {"if (i >= m) break; a[i] = 0;", ""},
                   {"switch (m) { case 1: a[i] = 0; break; default: a[i] = 1; }", ""},
                   {"for (i = p[m]; i < p[m + 1]; i++) // hot\n a[i] = 0;", ""});
}

TEST(branch)
{
    CHECK_EXAMPLES(PLAIN_GCC, {"if (a[i] < 0) k = i + 1; else k = i - 1; a[i] = b[k];", "branch"},
                   {"a[i] = b[a[i] < 0 ? i : i - 1];", "branch"},
                   {"switch (p[i]) { case 1: a[i] = 0; break; case 2: b[i] = 1; }", "branch"},
                   {"a[i] = a[i] < 0 ? b[i] : b[i - 1];", ""}, {"a[i] = b[m ? i : i - 1];", ""},
                   {"if (a[i] < 0) k = 1; else k = 2; p[i] = k;", ""});
}

TEST(divide)
{
    CHECK_EXAMPLES(PLAIN_GCC, {"a[i] = b[i % m];", "divide"}, {"p[i] /= m;", ""},
                   {"a[i] = b[i] / s;", "divide"}, {"a[i] = b[i / 2];", ""}, {"p[i] = n / m;", ""},
                   {"a[i] = s / b[i];", ""}, {"a[i] = b[i] / 3.0;", "divide"},
                   {"a[i] = b[i] / 4.0;", ""}, {"a[i] = b[i] / 2;", ""}, {"a[i] = i / s;", ""},
                   {"int width = 8;\nfor (i = 0; i < n; i++) // hot\n p[i] = i % width;", ""});
    CHECK_EXAMPLES(PLAIN_GCC " -ffast-math", {"a[i] = b[i] / s;", ""}, {"p[i / m] = i;", "divide"});
    CHECK_EXAMPLES(CUT_OFF, {"a[i] = b[i] / s;", ""});
}

TEST(nest)
{
    CHECK_EXAMPLES(
        PLAIN_GCC " -ffast-math",
        {"for (j = 0; j < n; j++) // outer\nfor (i = p[j]; i < p[j + 1]; i++) // hot\n s += a[i];",
         "nest"},
        {"for (j = 0; j < n; j++) { // outer\nk = p[j];\nfor (i = 0; i < k; i++) // hot\n s += "
         "a[i];\n}",
         "nest"},
        {"for (j = 0; j < n; j++) // outer\nif (b[j] > 0)\nfor (i = 0; i < p[j]; i++) // hot\n s "
         "+= a[i];",
         ""},
        {"for (j = 0; j < n; j++) // outer\nfor (i = 0; i < m; i++) // hot\n s += a[i];", ""},
        {"for (j = 0; j < n; j++) { // outer\nk = p[j];\nfor (i = k; i < k + 64; i++) // hot\n s "
         "+= a[i];\n}",
         ""});
}

TEST(nests_are_judged_by_their_innermost_body)
{
    CHECK_EXAMPLES(PLAIN_GCC,
                   {"#pragma omp parallel for collapse(2)\nfor (j = 0; j < n; j++) // hot\n"
                    "for (i = 0; i < n; i++)\n z[j][i] = a[p[j * n + i]];",
                    "gather"},
                   {"for (j = i; j <= i + 1; j++)\n a[i] += b[p[j]];", "gather"},
                   {"for (j = 0; j < m; j++)\n a[i] += b[p[j]];", ""});
}

TEST(operators_are_known_inside_macros)
{
    CHECK_EXAMPLES(
        PLAIN_GCC, {"#define AT(r, c) a[(r) * m + (c)]\nAT(k, i) = AT(k, i - 1);", "dependence"},
        {"#define W 64\n#define AT(r, c) a[(r) * W + (c)]\nAT(i, k) *= s;", "stride"},
        {"#define ADD(x, y) (x) += (y)\nADD(s, a[i]);", "reduction"},
        {"#define MAX(x, y) ((x) > (y) ? (x) : (y))\ns = MAX(s, a[i]);", "reduction"},
        {"#define CHECK(x) do { if (!(x)) return 1; } while (0)\nCHECK(a[i] > 0);", "exit"},
        {"for (i = 0, k = 0; i < n; i++, k += 4) // hot\n a[k] *= s;", "stride"});
}

TEST(a_loop_gets_two_hints_at_most_and_none_that_is_disabled)
{
    const char *body = "for (i = 1; i < n; i++) { // hot\n"
                       "if (a[i] < 0) break;\n a[i] += elsewhere(b[p[i] % m]);\n}";
    assert_string_equal(hints_of_body(body, PLAIN_GCC).rules, "call gather");
    assert_string_equal(HINTS("--disable", "vector-call").rules, "gather");
}

RUN_TESTS(CASE(plain_loops_get_no_hint), CASE(gather), CASE(stride),
          CASE(swapping_loops_is_no_advice_for_a_transposition), CASE(reduction), CASE(dependence),
          CASE(call), CASE(early_exit), CASE(branch), CASE(divide), CASE(nest),
          CASE(nests_are_judged_by_their_innermost_body), CASE(operators_are_known_inside_macros),
          CASE(a_loop_gets_two_hints_at_most_and_none_that_is_disabled))
