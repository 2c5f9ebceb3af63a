// Sums and scatters that look alike, of which only some gain from the advice.
#include "fixture.h"

static const char *said_of(const char *body)
{
    return hints_of_body(body, AVX2_GCC).all;
}

TEST(pointers_that_step_are_second_counters)
{
    assert_contains(said_of("s += *a++ * *b++;"),
                    "compute a and b from i so that the loop has one counter and put");
    assert_lacks(said_of("s += *a; if (p[i]) a++;"), "vector-reduction");
    assert_lacks(said_of("s += *a; a += p[i];"), "vector-reduction");
    assert_lacks(said_of("j += p[i]; s += a[i] * j;"), "one counter");
}

#define SUBSTITUTE(term)                                                                     \
    "for (j = 0; j < n; j++) { double t = b[j];\nfor (i = 0; i < j; i++) // hot\nt -= " term \
    ";\na[j] = t; }"

TEST(a_substitution_against_the_order_of_memory_stays_scalar)
{
    assert_contains(said_of(SUBSTITUTE("z[j][i] * a[i]")), "simd reduction");
    assert_lacks(said_of(SUBSTITUTE("z[j][i] * a[j - 1 - i]")), "simd reduction");
}

TEST(one_array_is_not_transposed_where_another_stays_strided)
{
    static const char nest[] = "for (j = 0; j < n; j++) { elsewhere(s);\n"
                               "for (i = j; i < n; i++) // hot\ns += z[i][j] * b[%s]; }";
    assert_contains(said_of(arena_printf(arena, nest, "i")), "store z transposed");
    assert_lacks(said_of(arena_printf(arena, nest, "k + i * m")), "transposed");
}

TEST(a_loop_that_counts_with_a_real_gets_no_flag)
{
    assert_contains(said_of("s += sqrt(i + b[0]);"), "-fno-math-errno");
    assert_lacks(said_of("for (double x = 0; x < b[0]; x += b[1]) // hot\ns += sqrt(x);"),
                 "-fno-math-errno");
}

#define SPARSE_ROWS(result)                                                               \
    "for (j = 0; j < n; j++) { double t = 0;\nfor (i = p[j]; i < p[j + 1]; i++) // hot\n" \
    "t += z[0][i] * a[p[n + i]];\n" result "[j] -= t; }"

TEST(no_numbering_helps_a_triangular_solve)
{
    assert_contains(said_of(SPARSE_ROWS("b")), "vector-gather");
    assert_lacks(said_of(SPARSE_ROWS("a")), "vector-gather");
}

TEST(a_scatter_whose_values_read_its_target_cannot_be_put_off)
{
    static const char scatter[] = "double x = b[i] * %s + 2, y = x * x + 3 * x;\n"
                                  "a[p[i]] += x * y + y * y;";
    assert_contains(said_of(arena_printf(arena, scatter, "b[i]")), "into a buffer");
    assert_lacks(said_of(arena_printf(arena, scatter, "a[p[i]]")), "into a buffer");
}

TEST(complex_numbers_with_gaps_gain_nothing_from_a_declared_sum)
{
    static const char head[] = "(n, z, s)\ncomplex(8) z(*)\nreal(8) s";
    assert_contains(hints_of_subroutine(head, "s = s + real(z(i))**2", GFORTRAN).all,
                    "vector-reduction");
    assert_lacks(hints_of_subroutine(head, "s = s + real(z(3 * i))**2", GFORTRAN).all,
                 "vector-reduction");
}

TEST(accumulators_in_memory_get_a_clause_for_each_operator)
{
    assert_contains(said_of("b[0] += a[i]; b[1] += 2 * a[i]; b[2] *= a[i];"),
                    "simd reduction(+ : ...) reduction(* : ...) before");
}

RUN_TESTS(CASE(accumulators_in_memory_get_a_clause_for_each_operator),
          CASE(pointers_that_step_are_second_counters),
          CASE(a_substitution_against_the_order_of_memory_stays_scalar),
          CASE(one_array_is_not_transposed_where_another_stays_strided),
          CASE(a_loop_that_counts_with_a_real_gets_no_flag),
          CASE(no_numbering_helps_a_triangular_solve),
          CASE(a_scatter_whose_values_read_its_target_cannot_be_put_off),
          CASE(complex_numbers_with_gaps_gain_nothing_from_a_declared_sum))
