// Decides whether two loops can change places.
//
//     for j {                  becomes      for j  before(j)
//         before(j)                         for k
//         for k  inner(j, k)                    for j  inner(j, k)
//         after(j)                          for j  after(j)
//     }
//
// Splitting is legal unless a dependence leads from a later part back to an earlier one. Swapping
// is legal unless one within the inner loop has the directions "<>", which it would reverse.
#include "proving.h"

#include "ovannotate/loops/nodes.h"

typedef enum { PART_BEFORE, PART_INNER, PART_AFTER } Part;

static Part part_of(const NestLoop *inner, size_t event)
{
    return event < inner->start ? PART_BEFORE : event < inner->end ? PART_INNER : PART_AFTER;
}

static bool have_plain_shape(const NestFacts *facts, const NestLoop *inner)
{
    const NestLoop *outer = facts->loop;
    return inner->parent == outer && outer->is_canonical && inner->is_canonical &&
           !inner->is_inlined && !inner->is_conditional && !outer->continues &&
           !inner->ends_early && !facts->effects.count && !facts->is_too_large &&
           !value_moves_with(facts, inner->first, outer) &&
           !value_moves_with(facts, inner->last, outer) && !inner->step_is_variable &&
           !node_find(outer->bound, is_temporary, NULL) &&
           !node_find(loop_first_node(outer), is_temporary, NULL);
}

static bool is_in_either_header(const Reference *reference, const NestLoop *inner)
{
    return reference->in_header && (reference->loop == inner || reference->loop == inner->parent);
}

static bool dependences_allow(const NestFacts *facts, const NestLoop *inner)
{
    ARRAY_EACH (dependence, &facts->dependences) {
        const char *directions = dependence->directions;
        Part from = part_of(inner, dependence->source->event);
        Part to = part_of(inner, dependence->sink->event);
        bool is_reversed = from == PART_INNER && to == PART_INNER && directions[0] == '<' &&
                           (directions[1] == '>' || directions[1] == '*');
        if (from > to || is_reversed || is_in_either_header(dependence->source, inner) ||
            is_in_either_header(dependence->sink, inner))
            return false;
    }
    return true;
}

// An array or a C++ reference that the outer loop declares cannot be kept for each iteration.
static bool declares_more_than_scalars(const NestFacts *facts)
{
    ARRAY_EACH (reference, &facts->references)
        if (reference->location.home == facts->loop)
            return true;
    ARRAY_EACH (slot, &facts->walker->slots)
        if ((*slot)->is_bound && !(*slot)->call_depth && (*slot)->home == facts->loop)
            return true;
    return false;
}

static bool roles_allow(const NestFacts *facts, Swap *swap)
{
    ARRAY_EACH (scalar, &facts->scalars) {
        if (scalar->role == ROLE_CARRIED || scalar->role == ROLE_UNCLEAR)
            return false;
        swap->changes_last_values |= scalar->role == ROLE_LAST_PRIVATE;
        if (scalar->role == ROLE_REDUCTION && scalar->type == TYPE_REAL)
            swap->assumes |= ASSUME_ROUNDING;
    }
    return true;
}

// Lists the scalars that one part assigns and a later one reads. False when the outer loop's own
// header is among the readers.
static bool find_expanded(Arena *arena, const NestFacts *facts, const NestLoop *inner, Swap *swap)
{
    const NestLoop *outer = facts->loop;
    bool *is_listed = ARENA_NEW_ARRAY(arena, bool, facts->walker->slots.count);
    ARRAY_EACH (use, &facts->walker->uses) {
        if (use->is_store || use->assigned_at < outer->body_start || is_listed[use->slot->index] ||
            part_of(inner, use->assigned_at) == part_of(inner, use->event))
            continue;
        if (use->event >= outer->body_end || use->slot->variable == inner->counter)
            return false;
        is_listed[use->slot->index] = true;
        ARRAY_PUSH(arena, &swap->expanded, use->slot->variable);
    }
    return true;
}

Swap nest_swap(Arena *arena, const NestFacts *facts, const NestLoop *inner)
{
    const NestLoop *outer = facts->loop;
    Swap swap = {.assumes = facts->assumes,
                 .splits_before = inner->start > outer->body_start,
                 .splits_after = inner->end < outer->body_end,
                 .changes_last_values = facts->counter_is_read_later};
    swap.is_legal = have_plain_shape(facts, inner) && dependences_allow(facts, inner) &&
                    !declares_more_than_scalars(facts) && roles_allow(facts, &swap) &&
                    find_expanded(arena, facts, inner, &swap);
    return swap;
}
