// Gives each scalar that a loop assigns its role, from the list of its reads and assignments.
//
//     t = a[i];      t is assigned before it is read: private
//     s += t;        s is only updated: a reduction
//     b[i] = last;   last is read before it is assigned: carried
//     last = t;
#include "proving.h"

// What a loop does with one variable.
typedef struct {
    const Use *first_store;
    bool reads_earlier_value; // on some path, before the iteration has assigned it
    bool always_does;         // and before any assignment in the text
    bool has_plain_read, has_plain_store, mixes_updates;
    Update update;
} Usage;

static void note_use(Usage *usage, const Use *use, const NestLoop *loop)
{
    if (!use->is_store && use->assigned_at < loop->body_start) {
        usage->reads_earlier_value = true;
        usage->always_does |= !usage->first_store;
    }
    if (use->is_store && !usage->first_store)
        usage->first_store = use;
    usage->has_plain_read |= !use->update && !use->is_store;
    usage->has_plain_store |= !use->update && use->is_store;
    usage->mixes_updates |= use->update && usage->update && use->update != usage->update;
    usage->update = use->update ? use->update : usage->update;
}

static Role role_of(const NestFacts *facts, const Slot *slot, const Usage *usage)
{
    const Walker *walker = facts->walker;
    if (usage->reads_earlier_value) {
        if (!usage->has_plain_read && !usage->has_plain_store && !usage->mixes_updates)
            return ROLE_REDUCTION;
        return usage->always_does ? ROLE_CARRIED : ROLE_UNCLEAR;
    }
    if (!is_read_after(walker->around, slot->variable, facts->loop->node))
        return ROLE_PRIVATE;
    bool is_always_assigned =
        slot_assigned_at(&walker->end_of_iteration, slot) >= facts->loop->body_start;
    return is_always_assigned ? ROLE_LAST_PRIVATE : ROLE_UNCLEAR;
}

static Uncertainty uncertainty_of(const Walker *walker, const Slot *slot, const Usage *usage)
{
    if (usage->reads_earlier_value)
        return UNCERTAIN_NEXT_ITERATION;
    return slot->variable->is_static || knows_all_reads(walker->around) ? UNCERTAIN_LATER_CODE
                                                                        : UNCERTAIN_UNFOLLOWED_CODE;
}

void classify_variables(NestFacts *facts)
{
    const Walker *walker = facts->walker;
    const NestLoop *loop = facts->loop;
    facts->counter_is_read_later = loop->counter &&
                                   !slot_of((Walker *)facts->walker, loop->counter)->is_declared &&
                                   is_read_after(facts->walker->around, loop->counter, loop->node);
    Usage *usages = ARENA_NEW_ARRAY(walker->arena, Usage, walker->slots.count);
    ARRAY_EACH (use, &walker->uses)
        if (use->event >= loop->first_test)
            note_use(&usages[use->slot->index], use, loop);
    ARRAY_EACH (each, &walker->slots) {
        const Slot *slot = *each;
        const Usage *usage = &usages[slot->index];
        const Use *store = usage->first_store;
        if (!store || slot->variable == loop->counter ||
            (slot->is_declared && slot->declared_at >= loop->body_start))
            continue;
        bool is_stepped = !usage->has_plain_store && !usage->mixes_updates;
        ARRAY_PUSH(walker->arena, &facts->scalars,
                   (Scalar){role_of(facts, slot, usage), slot->variable, store->node,
                            slot->variable->type.kind, is_stepped ? usage->update : UPDATE_NONE,
                            store->is_conditional,
                            .uncertainty = uncertainty_of(walker, slot, usage)});
    }
}

static bool is_same_update(const Reference *a, const Reference *b)
{
    return a->update == b->update && same_location(&a->location, &b->location);
}

const Scalar *accumulator_of(const NestFacts *facts, const Reference *reference)
{
    ARRAY_EACH (scalar, &facts->scalars)
        if (scalar->reference && is_same_update(scalar->reference, reference))
            return scalar;
    return NULL;
}

static bool shares_place(const Reference *store, const Dependence *dependence)
{
    return (dependence->source == store && !is_same_update(store, dependence->sink)) ||
           (dependence->sink == store && !is_same_update(store, dependence->source));
}

// Nothing else in the loop may touch the place, not even if the loop has just one iteration.
static bool is_accumulator(const NestFacts *facts, const Reference *store)
{
    if (!store->is_store || !store->update || store->location.home ||
        location_depths(facts->walker, &store->location) || accumulator_of(facts, store))
        return false;
    ARRAY_EACH (dependence, &facts->dependences)
        if (shares_place(store, dependence))
            return false;
    ARRAY_EACH (meeting, &facts->meetings)
        if (shares_place(store, meeting))
            return false;
    return true;
}

void find_accumulators(NestFacts *facts)
{
    ARRAY_EACH (store, &facts->references)
        if (!facts->is_too_large && is_accumulator(facts, store))
            ARRAY_PUSH(facts->walker->arena, &facts->scalars,
                       (Scalar){ROLE_REDUCTION, NULL, store->node, store->type.kind, store->update,
                                store->is_conditional, store});
}
