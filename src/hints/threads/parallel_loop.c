// The advice of the serial rule. It follows the hottest loops of a function inwards, and names the
// outermost one that can run in parallel, with its directive. Failing that, it names what carries
// the dependence and the usual way round it.
#include "rules.h"

#include "ovannotate/base/words.h"
#include "ovannotate/hints/spelling.h"
#include "ovannotate/source/queries/contents.h"
#include "ovannotate/source/queries/directives.h"
#include "ovannotate/symbols/routine.h"

// Fewer iterations than this do not keep a team busy.
enum { LEAST_ITERATIONS = 16 };

// The one loop directly within the construct, or NULL.
static const Construct *only_loop_in(Arena *arena, const Construct *construct)
{
    Constructs loops = constructs_within(arena, construct, CONSTRUCT_LOOP);
    const Construct *around = construct->kind == CONSTRUCT_LOOP ? construct : NULL;
    ARRAY_KEEP(loop, &loops, outer_loop(*loop) == around);
    return loops.count == 1 ? loops.items[0] : NULL;
}

const Site *hottest_loop_of(const Site *site)
{
    const Site *hottest = site->children.count ? site->children.items[0] : site;
    while (hottest->children.count && hottest->children.items[0]->file == hottest->file &&
           2 * hottest->children.items[0]->percent > hottest->percent)
        hottest = hottest->children.items[0];
    return hottest;
}

// The nest that has most of the site's time, outermost loop first. Where the rows end, it goes on
// inwards as long as there is only one way.
static Constructs hottest_nest(Arena *arena, const Site *site)
{
    Constructs nest = {0}, inside_out = {0};
    const Site *hottest = hottest_loop_of(site);
    for (const Construct *loop = hottest == site ? NULL : hottest->construct; loop;
         loop = outer_loop(loop))
        ARRAY_PUSH(arena, &inside_out, loop);
    while (inside_out.count)
        ARRAY_PUSH(arena, &nest, inside_out.items[--inside_out.count]);
    for (const Construct *loop = hottest->children.count ? NULL : hottest->construct;
         loop && (loop = only_loop_in(arena, loop));)
        ARRAY_PUSH(arena, &nest, loop);
    return nest;
}

// Whether the loop passes over the same elements again in each iteration, as one over time does.
static bool repeats_passes(const NestFacts *facts)
{
    ARRAY_EACH (store, &facts->references)
        if (store->is_store && store->loop != facts->loop &&
            reference_movement(facts, store, store->loop) == MOVEMENT_NEXT &&
            !reference_movement(facts, store, facts->loop) &&
            !value_moves_with(facts, store->loop->first, facts->loop))
            return true;
    return false;
}

// An innermost loop within another is too little work for a team, unless it is a whole pass.
static bool is_worth_a_team(const NestFacts *facts, const NestFacts *outer)
{
    long count = loop_trip_count(facts, facts->loop);
    return (count < 0 || count >= LEAST_ITERATIONS) &&
           (!outer || facts->loop->children.count || repeats_passes(outer));
}

static const char *accumulators_text(Arena *arena, const SourceFile *file, const NestFacts *facts)
{
    Strings names = {0};
    ARRAY_EACH (scalar, &facts->scalars)
        if (scalar->reference)
            ARRAY_PUSH(arena, &names,
                       source_quote(arena, file, scalar->target->start, scalar->target->end));
    return names.count
               ? arena_printf(arena,
                              ", with a new local variable under a reduction clause in place of %s",
                              list_text(arena, names))
               : "";
}

static void advise_directive(Arena *arena, const Site *site, const Construct *loop,
                             const NestFacts *facts, Hint *hint)
{
    const Spelling *spelling = spelling_of(loop->file);
    Build build = build_from_report(arena, site_compiler_options(site));
    bool is_implied = same_string(facts->loop->node->name, IMPLIED_LOOP);
    hint->advice = arena_printf(
        arena,
        "the iterations of the loop at line %u are independent%s: put %s %s%s before it%s%s%s",
        loop->header.start.line, assumptions_text(arena, parallel_assumptions(facts)),
        spelling->omp, spelling->parallel_loop, loop_clauses(arena, loop->file, facts),
        accumulators_text(arena, loop->file, facts),
        is_implied                  ? ", once it is written as a counted DO loop"
        : facts->loop->is_canonical ? ""
                                    : ", once its header only sets, compares and steps one counter",
        !build.whole || build.openmp       ? ""
        : build.compiler == COMPILER_INTEL ? ", and compile this file with -qopenmp"
                                           : ", and compile this file with -fopenmp");
    if (facts->verdict == ITERATIONS_INDEPENDENT && facts->loop->is_canonical && !is_implied)
        hint->remedy = (Remedy){REMEDY_PARALLEL, loop};
}

// Whether all that assigns the variable adds to it, also within an expression, as in a[count++].
static bool only_grows(const Node *node, const Variable *variable)
{
    const Node *target =
        node->kind == NODE_ASSIGN || node->kind == NODE_UNARY ? node->operands.items[0] : NULL;
    if (target && target->variable == variable &&
        (node->kind == NODE_ASSIGN ? *node->name != '+' : same_string(node->name, "--")))
        return false;
    ARRAY_EACH (part, &node->operands)
        if (*part && !only_grows(*part, variable))
            return false;
    return true;
}

static size_t count_assignments(const Node *node, const Variable *variable)
{
    bool assigns =
        node->kind == NODE_ASSIGN || (node->kind == NODE_UNARY && word_in(node->name, "++ --"));
    size_t count = assigns ? node->operands.items[0]->variable == variable
                           : node->kind == NODE_DECLARE && node->variable == variable;
    ARRAY_EACH (part, &node->operands)
        count += *part ? count_assignments(*part, variable) : 0;
    return count;
}

// Whether the node, or one of the statements that it lists, adds a fixed amount to the variable.
static bool adds_fixed_amount(const Node *node, const Variable *variable, const Node *loop)
{
    if (node->kind == NODE_BLOCK || (node->kind == NODE_BINARY && same_string(node->name, ","))) {
        ARRAY_EACH (part, &node->operands)
            if (adds_fixed_amount(*part, variable, loop))
                return true;
        return false;
    }
    if ((node->kind != NODE_UNARY && node->kind != NODE_ASSIGN) ||
        node->operands.items[0]->variable != variable)
        return false;
    if (node->kind == NODE_UNARY)
        return word_in(node->name, "++ --");
    const Node *amount = node->operands.items[1];
    return word_in(node->name, "+ -") &&
           (amount->kind == NODE_INTEGER ||
            (amount->kind == NODE_VARIABLE && !count_assignments(loop, amount->variable)));
}

// Whether the carried index or pointer is only a second counter, as in `out += width`.
static bool steps_evenly(const NestFacts *facts, const Scalar *scalar)
{
    const Node *loop = facts->loop->node, *step = loop->operands.items[LOOP_STEP],
               *body = loop->operands.items[LOOP_BODY];
    const Variable *variable = scalar->variable;
    if (!step || !variable || scalar->type == TYPE_REAL ||
        count_assignments(step, variable) + count_assignments(body, variable) != 1)
        return false;
    return adds_fixed_amount(step, variable, loop) ||
           (!facts->loop->continues && adds_fixed_amount(body, variable, loop));
}

static const char *way_round(Arena *arena, const NestFacts *facts)
{
    const Scalar *scalar = facts->blocking_scalar;
    const Dependence *dependence = facts->blocking_dependence;
    if (scalar && scalar->role == ROLE_CARRIED && steps_evenly(facts, scalar))
        return arena_printf(arena,
                            "it grows by a fixed step, so compute it from %s, and see whether "
                            "anything else orders them",
                            facts->loop->counter->name);
    if (scalar && scalar->role == ROLE_CARRIED &&
        (scalar->update == UPDATE_SUM || only_grows(facts->loop->node, scalar->variable)))
        return scalar->type == TYPE_INTEGER
                   ? "count what each iteration adds in one parallel pass, take the prefix sum of "
                     "the counts, and fill in a second pass"
                   : "compute the terms in a parallel loop, and their running total in a second "
                     "one";
    if (dependence && dependence->source->update &&
        dependence->source->update == dependence->sink->update)
        return "give each thread a copy of that array and add the copies up, or colour the "
               "iterations so that those of one colour never meet";
    if (facts->blocking_effect && facts->blocking_effect->kind == EFFECT_CALL)
        return routine_named(arena, facts->blocking_effect->callee->name).kind == ROUTINE_RANDOM
                   ? "it needs a generator for each thread before it can run in parallel"
                   : "it can run in parallel if those calls write nothing that they share";
    if (facts->verdict == ITERATIONS_UNKNOWN && !facts->blocking_effect && facts->loop->counter)
        return "it can run in parallel if you can rule that out";
    return "do this work less often, or choose a method without that order";
}

static void explain_order(Arena *arena, const Construct *loop, const NestFacts *facts, Hint *hint)
{
    hint->advice = arena_printf(
        arena,
        facts->verdict == ITERATIONS_DEPENDENT
            ? "the iterations of the loop at line %u depend on each other, as %s: %s"
            : "the iterations of the loop at line %u may depend on each other, as %s: %s",
        loop->header.start.line, iterations_describe(arena, loop->file, facts).because,
        way_round(arena, facts));
}

void advise_parallel_loop(const Review *review, const Site *site, Hint *hint)
{
    Constructs nest = hottest_nest(review->arena, site);
    const NestFacts *outer = NULL;
    bool is_explained = false;
    ARRAY_EACH (loop, &nest) {
        const NestFacts *facts = loops_facts(review->loops, *loop);
        if (loop_directive(*loop) || outlined_around(*loop)) {
            hint->advice = arena_printf(
                review->arena,
                "the loop at line %u has a directive already, so see that it is compiled with "
                "OpenMP, and that its caller is not in a single block or a region of one thread",
                (*loop)->header.start.line);
            return;
        }
        if (!facts)
            continue;
        if (is_independent(facts) && is_worth_a_team(facts, outer)) {
            advise_directive(review->arena, site, *loop, facts, hint);
            return;
        }
        if (!is_independent(facts) && !is_explained) {
            explain_order(review->arena, *loop, facts, hint);
            is_explained = !repeats_passes(facts);
        }
        outer = facts;
    }
}
