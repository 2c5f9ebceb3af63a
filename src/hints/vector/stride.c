// The vector-stride rule: the loop walks down a column, as `z[i][j]` does in a loop over i, or uses
// at most half of the bytes that it steps over, as `p[i].x` may.
#include "checks.h"

#include <stdlib.h>

const Rule stride_rule = {
    .name = "vector-stride",
    .summary = "A hot loop steps through memory with gaps, and uses little of each cache line.",
    .description =
        "Vector loads want neighbouring iterations to use neighbouring elements. The rule fires "
        "where the inner loop walks down a column while the loop around it walks along the row, "
        "and "
        "where a fixed stride leaves half or more of the bytes unused, as one field of an array of "
        "structs does. Swap the loops, or change the layout.",
    .before = "for (int j = 0; j < n; j++)\n"
              "    for (int i = 0; i < n; i++)\n"
              "        x[i] += z[i][j];\n",
    .after = "for (int i = 0; i < n; i++)\n"
             "    for (int j = 0; j < n; j++)\n"
             "        x[i] += z[i][j];\n",
};

enum { MOST_ACCESSES = 1000 };

// In bytes, or 0 when it is not a constant.
static long fixed_stride(const Access *access)
{
    long stride;
    return access->is_regular && value_is_integer(access->stride, &stride) && stride > -INT32_MAX
               ? labs(stride)
               : 0;
}

// How many bytes of each stride the loop touches in the access's object, counting each address
// once. A loop that uses both a[2 * i] and a[2 * i + 1] touches all of them.
static long bytes_used(const Trace *trace, const Access *access)
{
    long used = 0;
    ARRAY_EACH (other, &trace->accesses) {
        if (other->address.object != access->address.object || !other->is_regular ||
            !value_equal(other->stride, access->stride))
            continue;
        const Access *first = trace->accesses.items;
        while (!value_equal(first->address, other->address))
            first++;
        used += first == other ? other->size : 0;
    }
    return used;
}

// Whether each iteration moves to another row of a two-dimensional array.
static bool walks_column(const Access *access)
{
    return access->through_row ||
           (access->is_regular && access->follows_outer && fixed_stride(access) != access->size);
}

static bool swap_is_legal(const Subject *subject)
{
    if (!subject->outer)
        return false;
    ARRAY_EACH (inner, &subject->outer->loop->children)
        if ((*inner)->node->start == subject->facts->loop->node->start)
            return nest_swap(subject->arena, subject->outer, *inner).is_legal;
    return false;
}

static bool describe_column(const Subject *subject, const Access *access, Hint *hint)
{
    const Trace *trace = subject->trace;
    // In a transposition, swapping the loops only moves the stride to the other array.
    long gain = 0;
    ARRAY_EACH (other, &trace->accesses)
        gain += walks_column(other) - (other->jumps_outer && fixed_stride(other) == other->size);
    const char *text = quote(subject, access->node);
    hint->brief = arena_printf(subject->arena, "strided %s", text);
    hint->evidence =
        arena_printf(subject->arena, "%s moves to another row in each iteration", text);
    if (access->follows_outer)
        hint->evidence =
            arena_printf(subject->arena, "%s, while the outer loop over %s walks along the row",
                         hint->evidence, trace->outer_counter->name);
    hint->advice = "transpose the array, or work in tiles that stay in the cache";
    if (access->follows_outer && gain > 0 && swap_is_legal(subject)) {
        hint->advice = "swap the two loops";
        hint->remedy = (Remedy){REMEDY_SWAP, subject->hot->loop};
    }
    return true;
}

static bool describe_gaps(const Subject *subject, const Access *access, Hint *hint)
{
    long stride = fixed_stride(access), used;
    if (!access->size || stride <= access->size ||
        (used = bytes_used(subject->trace, access)) > stride / 2)
        return false;
    const char *text = quote(subject, access->node);
    hint->brief = arena_printf(subject->arena, "strided %s", text);
    hint->evidence = arena_printf(subject->arena,
                                  "%s moves by %ld bytes in each iteration, of which "
                                  "the loop uses %ld",
                                  text, stride, used);
    hint->advice = access->node->kind == NODE_MEMBER
                       ? "give the fields that this loop uses arrays of their own"
                       : "store the elements that this loop uses side by side";
    return true;
}

bool stride_check(const Subject *subject, Hint *hint)
{
    const Trace *trace = subject->trace;
    if (trace->accesses.count > MOST_ACCESSES)
        return false;
    ARRAY_EACH (access, &trace->accesses) {
        if (walks_column(access) ? describe_column(subject, access, hint)
                                 : describe_gaps(subject, access, hint)) {
            hint->at = position_of(subject, access->node);
            return true;
        }
    }
    return false;
}
