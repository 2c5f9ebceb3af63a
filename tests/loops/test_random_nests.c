// Holds the facts' claims about random nests against what running those nests shows.
#include "analysed.h"
#include "run_nests.h"

#include <stdio.h>

// Values of n and m, with empty loops, and rows that are shorter and longer than a loop.
static const int SIZES[][2] = {{7, 7}, {6, 3}, {3, 7}, {2, 1}, {1, 4}, {0, 3}, {4, 0}};

typedef struct {
    const char *path;
    void (*print_arrays)(Text *text);
    void (*print_nest)(Text *text, const char *name, const Nest *nest);
} Printer;

typedef struct {
    size_t verdicts[3], swaps, fusions;
} Tally;

typedef struct {
    const Nest *nest;
    const char *text;
    const NestFacts *facts;
} Trial;

static const Scalar *scalar_named(const NestFacts *facts, char name)
{
    ARRAY_EACH (scalar, &facts->scalars)
        if (scalar->variable && scalar->variable->name[0] == name)
            return scalar;
    return NULL;
}

static bool role_is_true(const Trial *trial, const Conflicts *seen, size_t index)
{
    const Scalar *scalar = scalar_named(trial->facts, DATA_NAMES[DATA_S + index]);
    if (!seen->is_assigned[index])
        return true;
    if (scalar && scalar->role == ROLE_REDUCTION)
        return seen->is_only_accumulated[index];
    if (scalar && scalar->role == ROLE_LAST_PRIVATE)
        return !seen->inherits[index] && seen->last_iteration_assigns[index];
    bool is_plainly_kept = !index && trial->nest->keeps_s && trial->nest->loops.count == 1;
    return scalar && scalar->role == ROLE_PRIVATE && !seen->inherits[index] && !is_plainly_kept;
}

static void check_independence(const Trial *trial)
{
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        Conflicts seen = nest_conflicts(trial->nest, SIZES[i][0], SIZES[i][1]);
        if (seen.elements_conflict || !role_is_true(trial, &seen, 0) ||
            !role_is_true(trial, &seen, 1))
            test_fail("not independent with n = %d, m = %d:%s", SIZES[i][0], SIZES[i][1],
                      trial->text);
    }
}

static void check_same_result(const Trial *trial, Nest changed, const char *change)
{
    for (size_t i = 0; i < COUNT_OF(SIZES); i++)
        if (nest_result(trial->nest, SIZES[i][0], SIZES[i][1]) !=
            nest_result(&changed, SIZES[i][0], SIZES[i][1]))
            test_fail("the %s changes the result with n = %d, m = %d:%s", change, SIZES[i][0],
                      SIZES[i][1], trial->text);
}

static bool check_swap(const Trial *trial)
{
    const NestLoop *outer = trial->facts->loop;
    Swap swap = outer->children.count ? nest_swap(arena, trial->facts, outer->children.items[0])
                                      : (Swap){0};
    if (!swap.is_legal || swap.expanded.count || swap.changes_last_values ||
        (swap.assumes & ASSUME_WHOLE_ROWS))
        return false;
    check_same_result(trial, nest_swapped(trial->nest), "swap");
    return true;
}

static bool check_fusion(const Trial *trial, const Analysed *analysed, size_t index)
{
    const SourceLoop *first = loops_find(analysed->loops, loop_in_function(analysed, index, 0));
    const SourceLoop *second = loops_find(analysed->loops, loop_in_function(analysed, index, 1));
    Fusion fusion = nests_fuse(arena, &first->syntax, &second->syntax,
                               loops_surroundings(analysed->loops, first));
    if (!fusion.is_legal || fusion.bounds_differ || (fusion.assumes & ASSUME_WHOLE_ROWS))
        return false;
    check_same_result(trial, nest_fused(trial->nest, fusion.depth), "fusion");
    return true;
}

// Returns a letter for each nest's verdict.
static const char *check_nests(const Printer *printer, uint64_t seed, size_t count, Tally *tally)
{
    Text source = {.arena = arena}, verdicts = {.arena = arena};
    Strings names = {0};
    Nest *nests = ARENA_NEW_ARRAY(arena, Nest, count);
    Trial *trials = ARENA_NEW_ARRAY(arena, Trial, count);
    printer->print_arrays(&source);
    for (size_t i = 0; i < count; i++) {
        size_t start = source.length;
        nests[i] = nest_random(&seed);
        ARRAY_PUSH(arena, &names, arena_printf(arena, "nest%zu", i));
        printer->print_nest(&source, names.items[i], &nests[i]);
        trials[i] = (Trial){&nests[i], arena_strdup(arena, text_string(&source) + start)};
    }
    Analysed analysed = analyse_functions(printer->path, text_string(&source), &names);
    for (size_t i = 0; i < count; i++) {
        Trial *trial = &trials[i];
        if (!(trial->facts = loops_facts(analysed.loops, loop_in_function(&analysed, i, 0))))
            test_fail("no facts for%s", trial->text);
        tally->verdicts[trial->facts->verdict]++;
        text_add_bytes(&verdicts, iteration_verdict_name(trial->facts->verdict), 1);
        if (trial->facts->verdict == ITERATIONS_INDEPENDENT)
            check_independence(trial);
        tally->swaps += check_swap(trial);
        tally->fusions += nests[i].loops.count == 2 && check_fusion(trial, &analysed, i);
    }
    return text_string(&verdicts);
}

TEST(no_claim_about_a_random_nest_is_wrong)
{
    static const Printer c = {"nests.c", nest_print_c_arrays, nest_print_c};
    size_t count = nest_count(600);
    Tally tally = {0};
    check_nests(&c, 1, count, &tally);
    print_message(
        "%zu nests: %zu independent, %zu dependent, %zu unknown; %zu swaps, %zu fusions\n", count,
        tally.verdicts[ITERATIONS_INDEPENDENT], tally.verdicts[ITERATIONS_DEPENDENT],
        tally.verdicts[ITERATIONS_UNKNOWN], tally.swaps, tally.fusions);
    // Claiming nothing would also never be wrong.
    assert_true(tally.verdicts[ITERATIONS_INDEPENDENT] > count / 5);
    assert_true(tally.swaps > count / 10 && tally.fusions > count / 40);
}

TEST(fortran_gets_the_same_verdicts_as_c)
{
    static const Printer c = {"nests.c", nest_print_c_arrays, nest_print_c},
                         fortran = {"nests.f90", nest_print_fortran_arrays, nest_print_fortran};
    size_t count = nest_count(300);
    Tally in_c = {0}, in_fortran = {0};
    const char *verdicts = check_nests(&c, 2, count, &in_c);
    assert_int_equal(remove(c.path), 0);
    assert_string_equal(check_nests(&fortran, 2, count, &in_fortran), verdicts);
    assert_int_equal(in_fortran.swaps, in_c.swaps);
    assert_int_equal(in_fortran.fusions, in_c.fusions);
}

RUN_TESTS(CASE(no_claim_about_a_random_nest_is_wrong), CASE(fortran_gets_the_same_verdicts_as_c))
