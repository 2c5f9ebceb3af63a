// Whether two references can touch the same memory, going by the variables and fields they pass.
//
// With `double a[9], b[9], *p, *q;`, a[i] and b[i] never overlap, p[i] and q[i] only if the
// pointers do, and for p[i] and p[i - 1] the subscripts decide.
#include "proving.h"

bool follows_pointer(const Location *location, size_t from_step)
{
    for (size_t i = from_step; i < location->count; i++)
        if (location->steps[i].kind == STEP_POINTER)
            return true;
    return false;
}

static bool is_scalar_type(Type type)
{
    return (type.kind == TYPE_INTEGER || type.kind == TYPE_REAL || type.kind == TYPE_POINTER) &&
           type.size > 1;
}

// The languages forbid reading an object as another type, except as bytes.
static bool types_differ(Type a, Type b)
{
    return is_scalar_type(a) && is_scalar_type(b) && (a.kind != b.kind || a.size != b.size);
}

static bool is_restricted(const Location *location)
{
    return location->root->is_restrict && follows_pointer(location, 0) &&
           !follows_pointer(location, 1);
}

static bool is_out_of_reach(const Location *location)
{
    return !follows_pointer(location, 0) && (location->home || !location->root->is_exposed);
}

// The two have gone different ways at that step.
static Overlap overlap_after_parting(const Walker *walker, const Reference *a, const Reference *b,
                                     size_t step)
{
    const Location *first = &a->location, *second = &b->location;
    bool differ_in_root = first->root != second->root;
    if (differ_in_root && first->root->shares_storage && second->root->shares_storage)
        return OVERLAP_UNKNOWN;
    if ((!follows_pointer(first, step) && !follows_pointer(second, step)) ||
        is_out_of_reach(first) || is_out_of_reach(second))
        return OVERLAP_NEVER;
    if (pointers_are_related(walker->arena, walker->around, first, second))
        return OVERLAP_UNKNOWN;
    if (types_differ(a->type, b->type) ||
        (differ_in_root && (is_restricted(first) || is_restricted(second))))
        return OVERLAP_NEVER;
    return OVERLAP_IF_POINTERS_DO;
}

Overlap overlap_of(const Walker *walker, const Reference *a, const Reference *b,
                   size_t *shared_steps)
{
    const Location *first = &a->location, *second = &b->location;
    if (!first->root || !second->root)
        return types_differ(a->type, b->type) ? OVERLAP_NEVER : OVERLAP_UNKNOWN;
    if (first->root != second->root)
        return overlap_after_parting(walker, a, b, 0);
    size_t step = 0;
    for (; step < first->count && step < second->count; step++) {
        const Step *ours = &first->steps[step], *theirs = &second->steps[step];
        if (ours->kind != theirs->kind || ours->kind == STEP_ANYWHERE)
            break;
        if (ours->kind == STEP_FIELD && !same_string(ours->field, theirs->field))
            return overlap_after_parting(walker, a, b, step);
    }
    *shared_steps = step;
    if (!follows_pointer(first, step) && !follows_pointer(second, step))
        return OVERLAP_BY_SUBSCRIPTS;
    // One holds a pointer that the other follows. If that is overwritten, anything can happen.
    const Reference *holder = step == first->count ? a : step == second->count ? b : NULL;
    if (!holder || holder->is_store)
        return OVERLAP_UNKNOWN;
    return types_differ(a->type, b->type) || is_out_of_reach(&holder->location)
               ? OVERLAP_NEVER
               : OVERLAP_IF_POINTERS_DO;
}

bool references_may_overlap(const NestFacts *facts, const Reference *a, const Reference *b)
{
    Overlap overlap = overlap_of(facts->walker, a, b, &(size_t){0});
    return overlap == OVERLAP_IF_POINTERS_DO || overlap == OVERLAP_UNKNOWN;
}
