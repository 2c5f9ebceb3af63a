// Puts the steps together, and decides whether a loop's iterations are independent.
#include "proving.h"

#include "ovannotate/loops/causes.h"

static const Scalar *scalar_with_role(const NestFacts *facts, Role role)
{
    ARRAY_EACH (scalar, &facts->scalars)
        if (scalar->role == role)
            return scalar;
    return NULL;
}

static const Effect *effect_of_kind(const NestFacts *facts, EffectKind kind)
{
    ARRAY_EACH (effect, &facts->effects)
        if (effect->kind == kind)
            return effect;
    return NULL;
}

// A dependence between iterations of the outermost loop. The certain ones come first, and among
// those the ones that pass a value on. One between unlike types is the least likely to happen.
const Dependence *carried_dependence(const NestFacts *facts)
{
    const Dependence *best = NULL;
    int best_weight = -1;
    ARRAY_EACH (each, &facts->dependences) {
        int weight = 4 * each->is_certain + 2 * (each->source->type.kind == each->sink->type.kind) +
                     (each->source->is_store && !each->sink->is_store);
        if (each->directions[0] == '<' && weight > best_weight &&
            !accumulator_of(facts, each->source)) {
            best = each;
            best_weight = weight;
        }
    }
    return best;
}

bool flows_through_array(const Dependence *dependence)
{
    return dependence->directions[0] == '<' && dependence->source->is_store &&
           !dependence->sink->is_store &&
           references_share_array(dependence->source, dependence->sink);
}

bool has_certain_recurrence(const NestFacts *facts)
{
    const Dependence *carried = facts->blocking_dependence;
    return carried && carried->is_certain && carried->source->is_store && !carried->sink->is_store;
}

static const Scalar *reduction_in_memory(const NestFacts *facts)
{
    ARRAY_EACH (scalar, &facts->scalars)
        if (scalar->reference)
            return scalar;
    return NULL;
}

// What is certain to order the iterations comes before what merely might.
static IterationVerdict decide(NestFacts *facts)
{
    const Dependence *dependence = carried_dependence(facts);
    if (facts->is_too_large || !facts->loop->counter ||
        (facts->blocking_effect = effect_of_kind(facts, EFFECT_UNMODELLED)))
        return ITERATIONS_UNKNOWN;
    if ((facts->blocking_scalar = scalar_with_role(facts, ROLE_CARRIED)))
        return ITERATIONS_DEPENDENT;
    if (dependence && dependence->is_certain) {
        facts->blocking_dependence = dependence;
        return ITERATIONS_DEPENDENT;
    }
    if (facts->effects.count) {
        facts->blocking_effect = facts->effects.items;
        return ITERATIONS_UNKNOWN;
    }
    if ((facts->blocking_dependence = dependence) ||
        (facts->blocking_scalar = scalar_with_role(facts, ROLE_UNCLEAR)))
        return ITERATIONS_UNKNOWN;
    bool is_proved = !(facts->assumes & ASSUME_WHOLE_ROWS);
    if ((facts->blocking_scalar = reduction_in_memory(facts))) {
        facts->only_accumulates = is_proved;
        return ITERATIONS_DEPENDENT;
    }
    return is_proved ? ITERATIONS_INDEPENDENT : ITERATIONS_UNKNOWN;
}

const NestFacts *nest_facts(Arena *arena, const LoopSyntax *syntax, const Surroundings *around)
{
    NestFacts *facts = walk_loops(arena, &syntax->loop, 1, around);
    if (!facts->is_too_large)
        classify_variables(facts);
    // Dependences cost the most to find, and a carried scalar already forbids every change.
    if (!scalar_with_role(facts, ROLE_CARRIED)) {
        find_all_dependences(facts);
        find_accumulators(facts);
    }
    facts->verdict = decide(facts);
    return facts;
}

// The nest's first reference into that array, if it is a store, the array is read later, and each
// iteration works on the same elements.
static const Reference *first_fill(const NestFacts *facts, const Reference *member)
{
    const Reference *first = NULL;
    bool is_read = false;
    ARRAY_EACH (reference, &facts->references) {
        if (!references_share_array(reference, member))
            continue;
        if (reference_movement(facts, reference, facts->loop))
            return NULL;
        first = first ? first : reference;
        is_read |= !reference->is_store;
    }
    return is_read && first->is_store && !first->is_conditional && !first->location.home ? first
                                                                                         : NULL;
}

const Reference *likely_scratch(const NestFacts *facts)
{
    const Dependence *carried = carried_dependence(facts);
    if (!carried || (carried->is_certain && !first_fill(facts, carried->source)))
        return NULL;
    const Reference *fill = NULL, *judged = NULL;
    ARRAY_EACH (each, &facts->dependences) {
        if (each->directions[0] != '<' || accumulator_of(facts, each->source) ||
            (judged && references_share_array(judged, each->source)))
            continue;
        judged = each->source;
        const Reference *own = first_fill(facts, each->source);
        if (!own && !reference_movement(facts, each->source, facts->loop))
            return NULL;
        fill = fill ? fill : own;
    }
    return fill;
}

Assumptions parallel_assumptions(const NestFacts *facts)
{
    Assumptions assumes = facts->assumes;
    ARRAY_EACH (scalar, &facts->scalars)
        if (scalar->role == ROLE_REDUCTION && scalar->type == TYPE_REAL)
            assumes |= ASSUME_ROUNDING;
    return assumes;
}

bool is_lost_in_call(const Reference *reference)
{
    return reference->node->kind == NODE_CALL &&
           (!reference->location.root || reference->location.home);
}
