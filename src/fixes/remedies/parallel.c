// Gives a serial loop with independent iterations a `parallel for` and its clauses. Where only the
// run knows how much work the loop has, an `if` clause keeps the short ones serial:
//
//     #pragma omp parallel for private(j) if(1.0 * n * m > 7000)
//     for (i = 0; i < n; i++)
//         for (j = 0; j < m; j++)
//             y[i] += a[i][j] * x[j];
#include "ovannotate/base/words.h"
#include "ovannotate/hints/spelling.h"
#include "safety/nodes.h"
#include "safety/surroundings.h"
#include "safety/variables.h"

#include <math.h>
#include <stdlib.h>

// Starting and ending a region takes microseconds, or about as long as this many operations.
#define LEAST_WORK 20000.0
// For an inner loop whose length cannot be told before the nest, such as a sparse row.
#define USUAL_TRIPS 16.0

// The operations of a loop: a number, times the lengths that only the run knows.
typedef struct {
    double operations;
    Strings lengths;
} Work;

static const Construct *construct_of(const Construct *around, const NestLoop *loop)
{
    if (around->kind == CONSTRUCT_LOOP && around->range.start.offset <= loop->node->start &&
        loop->node->start < around->header.end.offset)
        return loop->is_inlined ? NULL : around;
    ARRAY_EACH (child, &around->children) {
        const Construct *found = construct_of(*child, loop);
        if (found)
            return found;
    }
    return NULL;
}

// The loop's length as an expression that may stand before the nest, or NULL.
static const char *length_before_nest(Arena *arena, const Subject *nest, const NestLoop *loop)
{
    const Construct *construct = construct_of(nest->loop, loop);
    Header header;
    Nodes evaluated = nodes_always_evaluated(arena, nest->facts->loop);
    if (!construct || !header_read(construct, loop, &header) ||
        !header_is_fixed(arena, nest, loop, &header, &(Assumptions){0}) ||
        !cannot_fault(nest->loop, loop_first_node(loop), &evaluated) ||
        !cannot_fault(nest->loop, loop->bound, &evaluated))
        return NULL;
    return header_length(arena, nest->file, loop, &header);
}

static double likely_operations(const Work *work)
{
    return work->operations * pow(USUAL_TRIPS, (double)work->lengths.count);
}

// Of the loops inside, only the one with the most work counts.
static Work work_of(Arena *arena, const Subject *nest, const NestLoop *loop)
{
    Work inside = {fmax(1, loop->operations + loop->statements)}, work = {0};
    ARRAY_EACH (child, &loop->children) {
        Work other = work_of(arena, nest, *child);
        if (likely_operations(&other) > likely_operations(&inside))
            inside = other;
    }
    long trips = loop_trip_count(nest->facts, loop);
    const char *length = trips < 0 ? length_before_nest(arena, nest, loop) : NULL;
    work.operations = inside.operations * (trips >= 0 ? (double)trips
                                           : length   ? 1.0 / (double)labs(loop->step)
                                                      : USUAL_TRIPS);
    if (length)
        ARRAY_PUSH(arena, &work.lengths, length);
    strings_append(arena, &work.lengths, &inside.lengths);
    return work;
}

static double with_one_digit(double number)
{
    double unit = pow(10, floor(log10(number)));
    return round(number / unit) * unit;
}

// A sum or product needs no parentheses in a comparison.
static const char *without_parentheses(Arena *arena, const char *length)
{
    bool can_go = *length == '(' && !closing_parenthesis(length)[1] && !strpbrk(length, "?<>=&|^,");
    return can_go ? arena_strndup(arena, length + 1, strlen(length) - 2) : length;
}

// A product is made of reals, so that it cannot overflow.
static const char *work_test(const Draft *draft, Work work)
{
    Arena *arena = draft->arena;
    if (work.lengths.count == 1)
        work.lengths.items[0] = without_parentheses(arena, work.lengths.items[0]);
    else
        work.lengths.items[0] =
            source_is_fortran(draft->file)
                ? arena_printf(arena, "%s * %s", draft_words(draft, "1d0"), work.lengths.items[0])
                : arena_printf(arena, "1.0 * %s", work.lengths.items[0]);
    return arena_printf(arena, "%s(%s %s %.0f)", directive_words(draft, "if"),
                        join_strings(arena, &work.lengths, " * "),
                        draft->file->language == LANGUAGE_FORTRAN_FIXED ? draft_words(draft, ".gt.")
                                                                        : ">",
                        with_one_digit(LEAST_WORK / work.operations));
}

static bool is_safe(Fixer *fixer, const Subject *subject, Assumptions *assumes)
{
    Arena *arena = fixer->context->arena;
    const NestFacts *facts = subject->facts;
    *assumes = parallel_assumptions(facts);
    return facts->verdict == ITERATIONS_INDEPENDENT && !subject->has_vector_pragma &&
           !loop_header_fault(subject->loop) &&
           header_is_fixed(arena, subject, facts->loop, &subject->header, assumes) &&
           !subject_shares_end(subject) && surroundings_allow_edit(arena, subject) &&
           function_takes_directives(arena, subject, true) && !has_hidden_order(arena, subject) &&
           !may_run_in_region(fixer, subject) && !uses_threadprivate(fixer, subject);
}

bool fix_parallel(Fixer *fixer, Draft *draft, const Remedy *remedy)
{
    Arena *arena = draft->arena;
    Subject subject;
    Clauses clauses;
    if (!subject_read(arena, fixer->loops, remedy->loop, &subject) ||
        !is_safe(fixer, &subject, &draft->fix.assumes) || !clauses_find(draft, &subject, &clauses))
        return false;
    const NestLoop *loop = subject.facts->loop;
    Work work = work_of(arena, &subject, loop);
    if (!work.operations || (!work.lengths.count && work.operations < LEAST_WORK))
        return false;
    // Without an iteration, lastprivate leaves any value, unless the variable is firstprivate too.
    // A counter cannot be that.
    bool always_runs = loop_trip_count(subject.facts, loop) > 0;
    if (!always_runs)
        strings_append(arena, &clauses.first_privates, &clauses.last_privates);
    if (counter_may_be_read(&subject)) {
        if (!always_runs)
            return false;
        ARRAY_PUSH(arena, &clauses.last_privates, draft_name_of(draft, loop->counter));
    }
    Strings words = clauses_words(draft, &clauses);
    if (work.lengths.count && work.operations < LEAST_WORK / 2)
        ARRAY_PUSH(arena, &words, work_test(draft, work));
    directive_add(draft, &subject, spelling_of(draft->file)->parallel_loop, &words);
    draft_reserve(draft, span_of_range(subject.loop->header));
    draft->fix.title = arena_printf(arena, "Run the loop over %s in parallel",
                                    draft_name_of(draft, loop->counter));
    return true;
}
