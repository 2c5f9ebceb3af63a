// The advice of the serial rule. It follows the hottest loops of a function inwards, and names the
// outermost one that can run in parallel, with its directive. Failing that, it names what carries
// the dependence and the usual way round it.
#include "vector/checks.h"

#include "ovannotate/base/words.h"
#include "ovannotate/loops/causes.h"
#include "ovannotate/source/queries/contents.h"
#include "ovannotate/source/queries/directives.h"
#include "ovannotate/symbols/routine.h"

// Fewer iterations than this do not keep a team busy.
enum { LEAST_ITERATIONS = 16 };

static const char LOOK_FURTHER[] = "and see whether anything else orders them";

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

// Whether the loops inside the facts' own take the reference over a whole stretch of its array.
static bool sweeps(const NestFacts *facts, const Reference *reference)
{
    bool is_long = false;
    for (const NestLoop *loop = reference->loop; loop != facts->loop; loop = loop->parent) {
        Movement movement = reference_movement(facts, reference, loop);
        long count = loop_trip_count(facts, loop);
        if (movement == MOVEMENT_IRREGULAR)
            return false;
        is_long |= movement && (count < 0 || count >= LEAST_ITERATIONS);
    }
    return is_long;
}

// Whether the loop only runs the loops inside it again, as one that repeats a measurement does.
static bool only_repeats(const NestFacts *facts)
{
    ARRAY_EACH (reference, &facts->references)
        if (reference_movement(facts, reference, facts->loop))
            return false;
    return facts->loop->children.count && facts->references.count;
}

// Whether the loop passes over the same elements again in each iteration, as one over time does.
static bool repeats_passes(const NestFacts *facts)
{
    ARRAY_EACH (store, &facts->references)
        if (store->is_store && !store->location.home && sweeps(facts, store) &&
            reference_movement(facts, store, store->loop) == MOVEMENT_NEXT &&
            !reference_movement(facts, store, facts->loop) &&
            !value_moves_with(facts, store->loop->first, facts->loop))
            return true;
    return only_repeats(facts);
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
    hint->advice = arena_printf(
        arena,
        "the iterations of the loop at line %u are independent%s: put %s %s%s before it%s%s%s",
        loop->header.start.line, assumptions_text(arena, parallel_assumptions(facts)),
        spelling->omp, spelling->parallel_loop, loop_clauses(arena, loop->file, facts),
        accumulators_text(arena, loop->file, facts),
        is_implied(facts->loop)     ? ", once it is written as a counted DO loop"
        : facts->loop->is_canonical ? ""
                                    : ", once its header only sets, compares and steps one counter",
        !build.whole || build.openmp       ? ""
        : build.compiler == COMPILER_INTEL ? ", and compile this file with -qopenmp"
                                           : ", and compile this file with -fopenmp");
    if (facts->verdict == ITERATIONS_INDEPENDENT && facts->loop->is_canonical &&
        !is_implied(facts->loop))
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

static bool has_fixed_length(const NestFacts *facts, const Node *node)
{
    ARRAY_EACH (loop, &facts->loops)
        if ((*loop)->node == node)
            return !(*loop)->continues && !(*loop)->ends_early &&
                   !loop_length_moves_with(facts, *loop, facts->loop);
    return false;
}

// Whether the node adds the same amount to the variable whenever it runs.
static bool adds_fixed_amount(const NestFacts *facts, const Node *node, const Variable *variable)
{
    if (!node || !count_assignments(node, variable))
        return true;
    if (node->kind == NODE_UNARY && node->operands.items[0]->variable == variable)
        return true;
    if (node->kind == NODE_ASSIGN && node->operands.items[0]->variable == variable) {
        const Node *amount = node->operands.items[1];
        return word_in(node->name, "+ -") &&
               (amount->kind == NODE_INTEGER ||
                (amount->kind == NODE_VARIABLE &&
                 !count_assignments(facts->loop->node, amount->variable)));
    }
    if (node->kind == NODE_IF || node->kind == NODE_SWITCH ||
        (node->kind == NODE_BINARY && word_in(node->name, "&& || ?")) ||
        (node->kind == NODE_LOOP && !has_fixed_length(facts, node)))
        return false;
    ARRAY_EACH (part, &node->operands)
        if (!adds_fixed_amount(facts, *part, variable))
            return false;
    return true;
}

// Whether the carried index or pointer is only a second counter, as in `out += width`.
static bool steps_evenly(const NestFacts *facts, const Scalar *scalar)
{
    const Node *const *parts = facts->loop->node->operands.items;
    const Variable *variable = scalar->variable;
    return variable && adds_fixed_amount(facts, parts[LOOP_STEP], variable) &&
           adds_fixed_amount(facts, parts[LOOP_BODY], variable) &&
           (!facts->loop->continues || !count_assignments(parts[LOOP_BODY], variable));
}

// How to get rid of a variable that goes from one iteration to the next, or NULL.
static const char *way_round_scalar(Arena *arena, const NestFacts *facts, const Scalar *scalar)
{
    if (scalar->role != ROLE_CARRIED)
        return NULL;
    if (steps_evenly(facts, scalar))
        return arena_printf(arena, "it grows by a fixed step, so compute it from %s, %s",
                            facts->loop->counter->name, LOOK_FURTHER);
    if (scalar->update != UPDATE_SUM && !only_grows(facts->loop->node, scalar->variable))
        return NULL;
    return scalar->type == TYPE_INTEGER
               ? "count what each iteration adds in one parallel pass, take the prefix sum of the "
                 "counts, and fill in a second pass"
               : "compute the terms in a parallel loop, and their running total in a second one";
}

// Whether several iterations add to one element. That is unlikely where each sweeps a part of the
// array, as in a[64 * box + i] or block[list[k]].u[i].
static bool shares_sums(const NestFacts *facts, const Dependence *dependence)
{
    const Reference *source = dependence->source, *sink = dependence->sink;
    bool has_own_part = !dependence->is_certain && reference_movement(facts, source, facts->loop) &&
                        sweeps(facts, source) && sweeps(facts, sink);
    return source->update && source->update == sink->update && !has_own_part;
}

static const Dependence *shared_sum(const NestFacts *facts)
{
    ARRAY_EACH (dependence, &facts->dependences)
        if (dependence->directions[0] == '<' && shares_sums(facts, dependence) &&
            dependence->source->type.kind == TYPE_REAL && !dependence->is_certain &&
            reference_movement(facts, dependence->source, facts->loop))
            return dependence;
    return NULL;
}

static const char *way_round_effect(Arena *arena, const Effect *effect)
{
    if (effect->kind == EFFECT_EXIT)
        return "if that is an error check or a search, note the outcome under a reduction clause, "
               "and act on it after the loop";
    if (effect->kind == EFFECT_UNMODELLED)
        return "it can run in parallel if you know them to be independent";
    return routine_named(arena, effect->callee->name).kind == ROUTINE_RANDOM
               ? "it needs a generator for each thread before it can run in parallel"
               : "it can run in parallel if those calls write nothing that they share";
}

static const char *way_round(Arena *arena, const SourceFile *file, const NestFacts *facts)
{
    const Dependence *dependence = facts->blocking_dependence;
    const Reference *scratch = dependence ? likely_scratch(facts) : NULL;
    const char *way =
        facts->blocking_scalar ? way_round_scalar(arena, facts, facts->blocking_scalar) : NULL;
    if (way)
        return way;
    if (scratch)
        return arena_printf(arena,
                            "if each of them fills %s before it reads that, give each thread a "
                            "copy of its own, %s",
                            source_quote(arena, file, scratch->node->start, scratch->node->end),
                            LOOK_FURTHER);
    if (dependence && shares_sums(facts, dependence))
        return "give each thread a copy of that array and add the copies up, or colour the "
               "iterations so that those of one colour never meet";
    if (facts->blocking_effect)
        return way_round_effect(arena, facts->blocking_effect);
    if (facts->verdict == ITERATIONS_UNKNOWN && facts->loop->counter)
        return "it can run in parallel if you can rule that out";
    return "do this work less often, or choose a method without that order";
}

// Completes "the iterations ..." with what orders them, and the way round it. When a call or an
// exit blocks the loop and its iterations may also meet in an array, the array is named first. Of
// several possible dependences, a sum such as `f[list[k]] += x` is the likeliest to be real.
static const char *order_text(Arena *arena, const Construct *loop, const NestFacts *facts)
{
    NestFacts told = *facts;
    const Dependence *carried = carried_dependence(facts);
    if (facts->verdict == ITERATIONS_UNKNOWN && carried && facts->loop->counter) {
        const Dependence *sum = shared_sum(facts);
        told.blocking_dependence = sum ? sum : carried;
        told.blocking_effect = NULL;
    }
    const char *text = arena_printf(arena, "%sdepend on each other, as %s: %s",
                                    facts->verdict == ITERATIONS_DEPENDENT ? "" : "may ",
                                    iterations_describe(arena, loop->file, &told).because,
                                    way_round(arena, loop->file, &told));
    return told.blocking_effect == facts->blocking_effect
               ? text
               : arena_printf(arena, "%s; besides, %s", text,
                              iterations_describe(arena, loop->file, facts).because);
}

// Whether the user may well know the loop to be parallel. A team gains more on it than inside it.
static bool is_promising(const NestFacts *facts)
{
    return facts->blocking_dependence &&
           (likely_scratch(facts) ||
            (facts->verdict == ITERATIONS_UNKNOWN && !repeats_passes(facts)));
}

// A loop that runs a whole nest until it is done, as a solver's does, is not the one to share.
static bool drives_nest(const NestFacts *facts)
{
    ARRAY_EACH (inner, &facts->loop->children)
        if ((*inner)->counter && (*inner)->children.count)
            return !facts->loop->counter;
    return false;
}

void advise_parallel_loop(const Review *review, const Site *site, Hint *hint)
{
    Constructs nest = hottest_nest(review->arena, site);
    const NestFacts *outer = NULL;
    const Construct *promising = NULL;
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
            if (promising)
                hint->advice = arena_printf(
                    review->arena,
                    "%s; if that loop is short, share the one at line %u instead, whose iterations "
                    "%s",
                    hint->advice, promising->header.start.line,
                    order_text(review->arena, promising, loops_facts(review->loops, promising)));
            return;
        }
        if (!is_independent(facts) && !is_explained) {
            hint->advice =
                arena_printf(review->arena, "the iterations of the loop at line %u %s",
                             (*loop)->header.start.line, order_text(review->arena, *loop, facts));
            promising = is_promising(facts) ? *loop : NULL;
            is_explained = promising || !(repeats_passes(facts) || drives_nest(facts));
        }
        outer = facts;
    }
}
