// The verdicts on loops as people write them, with the traps that random affine nests lack.
#include "analysed.h"

static const char C_PRELUDE[] =
    "#include <math.h>\n"
    "#include <stdlib.h>\n"
    "#define SET(x, v) (x) = (v)\n"
    "struct grid { int n, *cell; double *u, **rows, x[9]; union { int a, b; } w[9]; };\n"
    "double global[99], other[99], total;\n"
    "_Thread_local double mine;\n"
    "static double twice(double v) { return 2 * v; }\n"
    "static void bump(double *at) { *at += 1; }\n"
    "static int next(void) { static int count; return count++; }\n";
static const char CXX_PRELUDE[] = "#include <algorithm>\n"
                                  "#include <vector>\n"
                                  "struct grid { double *u; int nx; double &operator()(int i, int "
                                  "j) { return u[i + j * nx]; } };\n"
                                  "static void add(double &to, double v) { to += v; }\n"
                                  "static std::vector<double> list;\n";

// A body without a loop is put into one over i.
static Analysed analyse_bodies(const char *path, const Example *examples, size_t count)
{
    Text source = {.arena = arena};
    Strings names = {0};
    text_add(&source, ends_with(path, ".c") ? C_PRELUDE : CXX_PRELUDE);
    for (size_t i = 0; i < count; i++) {
        const char *body = examples[i].body;
        ARRAY_PUSH(arena, &names, arena_printf(arena, "kernel%zu", i));
        text_addf(&source,
                  "double %s(int n, int m, int k, int *p, double s, double *a, double *b,\n"
                  "          double *__restrict r, struct grid *g)\n"
                  "{\nint i, j;\ndouble t;\n%s\nreturn s;\n}\n",
                  names.items[i],
                  *body == '{' ? arena_printf(arena, "for (i = 0; i < n; i++) %s", body) : body);
    }
    return analyse_functions(path, text_string(&source), &names);
}

static void check_examples(const char *path, const Example *examples, size_t count,
                           const char *(*describe)(const Analysed *, size_t))
{
    Analysed analysed = analyse_bodies(path, examples, count);
    check_described(&analysed, examples, count, describe);
}
#define CHECK(path, describe, ...)                                    \
    do {                                                              \
        const Example examples[] = {__VA_ARGS__};                     \
        check_examples(path, examples, COUNT_OF(examples), describe); \
    } while (0)

static const NestFacts *first_loop(const Analysed *analysed, size_t function)
{
    return loops_facts(analysed->loops, loop_in_function(analysed, function, 0));
}

static const char *verdict(const Analysed *analysed, size_t function)
{
    return facts_text(first_loop(analysed, function));
}

TEST(pointers_overlap_unless_something_says_otherwise)
{
    CHECK("k.c", verdict, {"{ global[i] = other[i + 1]; }", "independent"},
          {"{ a[i] = b[i + 1]; }", "independent no-overlap"},
          {"{ r[i] = b[i + 1]; }", "independent"}, {"{ a[i] = p[i + 1]; }", "independent"},
          {"{ a[i] = global[i]; }", "independent no-overlap"},
          {"{ g->rows[i][0] = 1; }", "independent no-overlap"},
          {"{ g->rows[p[i]][0] = 1; }", "unknown"},
          {"{ g->rows[i] = a; g->rows[i][0] = i; }", "unknown"},
          {"for (i = 0; i < g->n; i++) g->cell[i] = 0;", "independent no-overlap"},
          {"{ g->w[i].a = g->w[i + 1].b; }", "unknown"},
          {"b = a + 1; for (i = 0; i < n; i++) b[i] = a[i];", "unknown"},
          {"b = r + 1; for (i = 0; i < n; i++) r[i] = b[i];", "unknown"},
          {"a = g->u; b = &g->u[n]; for (i = 0; i < m; i++) b[i] = a[i];", "unknown"},
          {"{ double *q = i % 2 ? a : b; q[i] = a[i + 1]; }", "unknown"},
          {"{ ((char *)a)[i] = (char)a[i]; }", "unknown"},
          {"{ double own[2] = {a[i], 1}; own[1] = 2; b[i] = own[0]; }", "independent no-overlap"});
}

TEST(subscripts_are_followed_through_scalars_and_calls)
{
    CHECK("k.c", verdict, {"{ a[2 * i] = a[2 * i + 1]; }", "independent"},
          {"{ a[i] = a[i - 1]; }", "dependent"}, {"{ a[i] = a[i + m]; }", "unknown"},
          {"{ a[i] = a[i + n]; }", "independent"}, {"{ a[p[i]] += 1; }", "unknown"},
          {"{ a[i / 2] = i; }", "unknown"}, {"{ a[(unsigned char)i] = i; }", "unknown"},
          {"{ k = i + 1; a[k] = twice(a[i + 1]); }", "independent"},
          {"{ k = i; if (b[0] > 0) k = 0; r[k] = i; }", "unknown"},
          {"{ double *row = a + i * m; for (j = 0; j < m; j++) row[j] = 0; }", "independent"},
          {"{ for (j = 0; j <= m; j++) a[i * m + j] = i; }", "unknown"},
          {"{ for (j = 1; j <= m; j++) a[(i + 1) * (m + 2) + j - 1] = i; }", "independent"},
          {"{ for (j = 0; j < m; j++) for (int l = 0; l < k; l++) a[(i * m + j) * k + l] = 0; }",
           "independent"},
          {"{ for (j = p[i]; j < p[i + 1]; j++) a[j] = i; }", "unknown"},
          {"{ bump(&a[i]); }", "independent"}, {"{ bump(a); }", "dependent memory:sum"});
}

TEST(a_second_counter_in_the_header_is_followed)
{
    CHECK("k.c", verdict, {"{ for (j = 0, k = 8 * i; j < 8; j++, k++) a[k] = i; }", "independent"},
          {"{ for (j = 0, k = 8 * i; j < 9; j++, k++) a[k] = i; }", "dependent"},
          {"{ for (j = 8, k = 8 * i; j > 0; j--, k++) a[k] += a[8 * i + 7]; }", "independent"},
          {"{ for (j = 0, k = 8 * i; j < 8; j++, k--) a[k] += a[8 * i + 1]; }", "dependent"},
          {"{ for (j = 0, k = 8 * i; j < 8; j++, k++) a[k++] = i; }", "unknown"},
          {"{ for (j = 0, k = 8 * i; j < p[i]; j++, k++) a[k] = i; }", "unknown"});
}

TEST(scalars_get_their_roles)
{
    CHECK("k.c", verdict, {"{ t = a[i]; a[i] = t * t; }", "independent"},
          {"{ s = a[i]; }", "independent s:last"},
          {"{ if (a[i] > 0) s = a[i]; }", "unknown s:unclear"},
          {"{ if (a[i] > 0) continue; s = 1; }", "unknown s:unclear"},
          {"{ if (a[i] > 0) t = 1; a[i] = t; }", "unknown t:unclear"},
          {"{ s += a[i]; k++; }", "independent rounding s:sum k:sum"},
          {"{ s = a[i] + s - 1; }", "independent rounding s:sum"},
          {"{ s = a[i] - s; }", "dependent s:carried"},
          {"{ s += s * a[i]; }", "dependent s:carried"},
          {"{ s += a[i]; s *= 2; }", "dependent s:carried"},
          {"{ k += a[i]; }", "dependent k:carried"},
          {"{ s += a[i]; a[i] = s; }", "dependent s:carried"},
          {"{ p[i] = a[i] > 0 ? k++ : 0; }", "dependent k:carried"},
          {"{ if (p[i] < k) k = p[i]; }", "independent k:min"},
          {"{ k = k > p[i] ? k : p[i]; }", "independent k:max"},
          {"{ unsigned u = p[i]; if (u > k) k = u; }", "dependent k:carried"},
          {"{ s = fmax(s, a[i]); }", "independent rounding s:max"},
          {"{ if (a[i] > s) s = b[i]; }", "dependent s:carried"},
          {"{ total += a[i]; }", "dependent memory:sum"},
          {"for (i = 0; i < n; i++) k = i; for (k = 0; k < n; k++) a[k] = 0;", "independent"},
          {"for (i = 0; i < n; i++) k = i; if (m) k = 0; s = k;", "independent k:last"},
          {"for (i = 0, k = 0; i < n; i++, k += 2) a[k] = 0;", "dependent k:carried"});
}

TEST(what_is_not_understood_proves_nothing)
{
    CHECK("k.c", verdict, {"{ a[i] = rand(); }", "unknown"}, {"{ a[i] = next(); }", "dependent"},
          {"{ a[i] = sin(a[i]); }", "independent"}, {"{ if (a[i] < 0) break; }", "unknown"},
          {"{ if (a[i] < 0) return 0; }", "unknown"}, {"{ if (a[i] < 0) exit(1); }", "unknown"},
          {"{ if (a[i] < 0) goto skip; a[i] = 1; skip:; }", "unknown"},
          {"{ r[i] = mine; }", "unknown"}, {"{ a[i] = 0; i += p[i]; }", "unknown i:carried"},
          {"{ a[i] = 0; n = m; }", "unknown i:carried n:carried"},
          {"{ for (j = 0; j < m; j++) if (a[i] > j) break; }", "independent"});
    // An old libclang does not tell the operators in a macro.
    Analysed analysed = analyse_bodies("k.c", &(Example){"{ SET(a[0], i); }"}, 1);
    assert_lacks(verdict(&analysed, 0), "independent");
}

TEST(cxx_references_and_accessors_are_followed)
{
    CHECK("k.cpp", verdict, {"{ add(s, a[i]); }", "independent rounding s:sum"},
          {"{ double &x = a[i]; x = x * x; }", "independent"},
          {"{ list[i] = list[i - 1]; }", "dependent"}, {"{ list.push_back(i); }", "unknown"},
          {"{ s = std::max(s, a[i]); }", "independent rounding s:max"},
          {"{ for (j = 0; j < g->nx; j++) (*g)(j, i) = 0; }", "independent"},
          {"double &x = t; for (i = 0; i < n; i++) { r[i] = x; t = i; }", "dependent"});
}

static const char *swap(const Analysed *analysed, size_t function)
{
    const NestFacts *facts = first_loop(analysed, function);
    Swap found = nest_swap(arena, facts, facts->loop->children.items[0]);
    if (!found.is_legal)
        return "illegal";
    return arena_printf(arena, "legal%s%s%s", found.assumes & ASSUME_ROUNDING ? " rounding" : "",
                        found.expanded.count ? " expands" : "",
                        found.changes_last_values ? " last" : "");
}

TEST(swaps_mind_scalars_and_jumps)
{
    CHECK("k.c", swap, {"{ a[i] = 0; for (j = 0; j < m; j++) a[i] += b[j * n + i]; }", "legal"},
          {"{ t = 0; for (j = 0; j < m; j++) t += b[j]; a[i] = t; }", "legal expands"},
          {"{ for (j = 0; j < m; j++) s += b[j]; }", "legal rounding"},
          {"{ for (j = 0; j < m; j++) a[i] = j; } s = i;", "legal last"},
          {"{ for (j = 0; j < i; j++) a[i] = j; }", "illegal"},
          {"{ if (m) { if (p[i]) continue; } for (j = 0; j < m; j++) a[i] = j; }", "illegal"},
          {"{ for (j = 0; j < m; j++) if (a[i] > j) break; }", "illegal"},
          {"{ for (j = 0; j < m; j++) a[i] = j; p[i] = j; }", "illegal"},
          {"{ for (j = 0; j < m; j++) a[i] += a[i - 1]; }", "illegal"});
}

RUN_TESTS(CASE(a_second_counter_in_the_header_is_followed),
          CASE(pointers_overlap_unless_something_says_otherwise),
          CASE(subscripts_are_followed_through_scalars_and_calls), CASE(scalars_get_their_roles),
          CASE(what_is_not_understood_proves_nothing),
          CASE(cxx_references_and_accessors_are_followed), CASE(swaps_mind_scalars_and_jumps))
