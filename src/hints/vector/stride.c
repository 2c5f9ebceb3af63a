// The vector-stride rule, where interchange.c finds no swap: the loop walks down a column, as
// `z[i][j]` does in a loop over i, or uses at most half of each struct, as `p[i].x` may.
#include "checks.h"

#include "ovannotate/loops/causes.h"

const Rule stride_rule = {
    .name = "vector-stride",
    .summary = "A hot loop steps through memory with gaps, and uses little of each cache line.",
    .description =
        "Caches and vector loads want neighbouring iterations to use neighbouring elements. The "
        "rule "
        "fires where the inner loop walks down a column while a loop around it walks along the "
        "row. "
        "It advises a swap only where it has proved that legal, with the steps that the swap "
        "needs, "
        "and otherwise another order or layout. In a loop with 5% of the run it also fires where a "
        "fixed stride leaves half of the bytes unused, as one field of an array of structs does.",
    .before = "for (int j = 0; j < n; j++)\n"
              "    for (int i = 0; i < n; i++)\n"
              "        x[j] += z[i][j];\n",
    .after = "for (int i = 0; i < n; i++)\n"
             "    for (int j = 0; j < n; j++)\n"
             "        x[j] += z[i][j];\n",
};

enum { MOST_ACCESSES = 1000, LEAST_GAP_BYTES = 32 };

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

// Whether the loop walks along the rows of another array, which the loop around it crosses.
static bool is_transposition(const Trace *trace)
{
    ARRAY_EACH (other, &trace->accesses)
        if (other->jumps_outer && fixed_stride(other) == other->size)
            return true;
    return false;
}

// Whether the loop also walks along the rows of that array, so that no layout suits both.
static bool is_used_both_ways(const Trace *trace, const Access *access)
{
    ARRAY_EACH (other, &trace->accesses)
        if (other->address.array == access->address.array && fixed_stride(other) == other->size)
            return true;
    return false;
}

static bool is_written(const Trace *trace, const Access *access)
{
    ARRAY_EACH (other, &trace->accesses)
        if (other->is_store && other->address.array == access->address.array)
            return true;
    return false;
}

// Whether the last subscript moves too, as in a[i][i], so that no layout is contiguous.
static bool walks_diagonal(const Subject *subject, const Access *access)
{
    const NestFacts *facts = subject->facts;
    ARRAY_EACH (reference, &facts->references) {
        const Location *location = &reference->location;
        size_t moving = 0;
        for (size_t i = 0; reference->node == access->node && i < location->count; i++)
            moving += value_moves_with(facts, location->steps[i].index, facts->loop);
        if (moving > 1)
            return true;
    }
    return false;
}

static bool only_condition_prevents_swap(const Subject *subject)
{
    const NestFacts *outer = subject->outer;
    const NestLoop *inner = loop_within(outer, subject->facts);
    return inner && inner->is_conditional && inner->is_canonical && is_independent(outer) &&
           !bounds_move_with(outer, inner, outer->loop) &&
           !(subject->hindrances & HINDERED_BY_SUM) && !is_transposition(subject->trace);
}

static bool is_in_array(const Reference *reference)
{
    for (size_t i = 0; i < reference->location.count; i++)
        if (reference->location.steps[i].kind != STEP_FIELD)
            return true;
    return false;
}

// Whether the loop copies between a column and a buffer that the loop around uses again.
static bool only_moves_line(const Subject *subject)
{
    ARRAY_EACH (access, &subject->trace->accesses)
        if (fixed_stride(access) && !access->follows_outer && !access->jumps_outer)
            return !operations_in(subject->facts);
    return false;
}

// An array that the loop takes in order, and that each iteration of the loop around writes anew.
static const Reference *line_buffer(const Subject *subject)
{
    const NestFacts *outer = subject->outer;
    const NestLoop *inner = loop_within(outer, subject->facts);
    for (size_t i = 0; inner && i < outer->references.count; i++) {
        const Reference *line = &outer->references.items[i];
        if (line->loop != inner || reference_movement(outer, line, outer->loop) ||
            reference_movement(outer, line, inner) != MOVEMENT_NEXT)
            continue;
        bool is_written = false;
        ARRAY_EACH (store, &outer->references)
            is_written |= store->is_store && !store->update && references_share_array(store, line);
        // One that only this loop uses goes from line to line, as a running result does.
        ARRAY_EACH (other, &outer->references)
            if (is_written && other->loop != inner && references_share_array(other, line))
                return line;
        if (line->is_store && outer->blocking_effect && outer->blocking_effect->kind == EFFECT_CALL)
            return line;
    }
    return NULL;
}

// Whether the sums of all the outer loop's iterations could be made before that loop.
static bool sums_can_go_ahead(const Subject *subject)
{
    const NestFacts *outer = subject->outer;
    const NestLoop *inner = loop_within(outer, subject->facts);
    if (!inner || !inner->counter || !outer->loop->counter || inner->is_conditional ||
        is_transposition(subject->trace) || outer->verdict == ITERATIONS_DEPENDENT ||
        outer->blocking_dependence || bounds_move_with(outer, inner, outer->loop))
        return false;
    ARRAY_EACH (reference, &outer->references)
        if (reference->is_store && reference->event < inner->end)
            return false;
    return true;
}

// An order of the loops that walks along the rows, where no swap is proved. It comes before another
// layout, which would change every other loop over the array. NULL without one.
static const char *order_advice(const Subject *subject, const Access *access)
{
    Arena *arena = subject->arena;
    if (!access->follows_outer) {
        const NestFacts *far = far_loop_along_rows(subject);
        return far ? far_loop_advice(subject, far) : NULL;
    }
    const char *counter = subject->trace->outer_counter->name;
    if (subject->hindrances & HINDERED_BY_SUM)
        return sums_can_go_ahead(subject)
                   ? arena_printf(arena,
                                  "if the loop over %s changes nothing that this one reads, make "
                                  "the sums for all %s before it, in an array, with %s innermost",
                                  counter, counter, counter)
                   : NULL;
    const Reference *buffer = line_buffer(subject);
    return buffer ? arena_printf(arena,
                                 "if the lines for different %s are independent, work on eight or "
                                 "more of them side by side, with %s innermost, and with a "
                                 "dimension for %s in line buffers such as %s",
                                 counter, counter, counter, quote_array(subject, buffer->node))
                  : NULL;
}

static const char *by_four_advice(const Subject *subject, const char *condition)
{
    return arena_printf(
        subject->arena,
        "step the loop over %s by four, and handle those four together in each iteration of "
        "this loop, so that each cache line is fetched less often%s",
        subject->trace->outer_counter->name, condition);
}

// Whether the loop does nothing but copy the strided elements into a row of another array.
static bool only_copies_line(const Subject *subject, const Access *access)
{
    if (operations_in(subject->facts) || access->is_store || access->through_row ||
        is_used_both_ways(subject->trace, access))
        return false;
    ARRAY_EACH (store, &subject->trace->accesses)
        if (store->is_store && store->size && fixed_stride(store) == store->size)
            return true;
    return false;
}

// The last resort, where no other order of the loops is known to help. NULL if no layout does.
static const char *transposition_advice(const Subject *subject, const Access *access)
{
    Arena *arena = subject->arena;
    const NestFacts *outer = subject->outer;
    const char *array = quote_array(subject, access->node);
    bool needs_copy =
        is_used_both_ways(subject->trace, access) || is_walked_better_elsewhere(subject, access);
    const char *layout = needs_copy ? arena_printf(arena,
                                                   "keep a transposed copy of that part of %s (if "
                                                   "it is read several times between changes)",
                                                   array)
                                    : arena_printf(arena, "store %s transposed", array);
    if (!needs_copy && !(subject->hindrances & HINDERED_BY_SUM))
        layout = arena_printf(arena, "%s, unless hotter loops walk along its %ss", layout,
                              subject->spelling->row);
    // A solver that sweeps each direction in turn has no layout that suits all of them, and a
    // copy of what the sweep reads once costs as much as the sweep.
    if (access->follows_outer && outer && !(subject->hindrances & HINDERED_BY_SUM) &&
        !is_transposition(subject->trace) && !is_used_both_ways(subject->trace, access) &&
        !(outer->blocking_dependence && outer->blocking_dependence->is_certain))
        return arena_printf(arena,
                            "if the lines for different %s are independent, sweep a block of them "
                            "side by side, with %s innermost%s%s",
                            subject->trace->outer_counter->name,
                            subject->trace->outer_counter->name, needs_copy ? "" : "; else ",
                            needs_copy ? "" : layout);
    // A copy of what the loop writes would be out of date at once.
    if (needs_copy && is_written(subject->trace, access))
        return NULL;
    if (!(subject->hindrances & HINDERED_BY_SUM))
        return layout;
    return arena_printf(
        arena, "%s and declare the reduction with %s simd reduction%s, as neither pays alone%s%s",
        layout, subject->spelling->omp, simd_flag_text(&subject->hot->build),
        assumptions_text(arena, ASSUME_ROUNDING),
        is_independent(subject->facts) ? "" : " and the iterations share nothing else");
}

static const char *layout_advice(const Subject *subject, const Access *access)
{
    Arena *arena = subject->arena;
    const NestFacts *outer = subject->outer;
    if (access->follows_outer && outer && is_independent(outer) &&
        outer->loop->children.count == 1 && !outer->loop->statements &&
        !(subject->hindrances & HINDERED_BY_SUM) && is_transposition(subject->trace))
        return by_four_advice(subject, assumptions_text(arena, parallel_assumptions(outer)));
    if (access->follows_outer && only_condition_prevents_swap(subject))
        return arena_printf(arena,
                            "move the condition around this loop out of the nest or into this "
                            "loop, and then make the loop over %s the innermost%s",
                            outer->loop->counter->name,
                            assumptions_text(arena, parallel_assumptions(outer)));
    // Another layout would only suit this sweep, and a scratch line is all that prevents a swap.
    const Reference *scratch = access->follows_outer && outer ? likely_scratch(outer) : NULL;
    if (scratch && outer->loop->counter && !is_in_array(scratch))
        return arena_printf(
            arena,
            "make the loop over %s the innermost, if each iteration sets %s before it reads that",
            outer->loop->counter->name,
            scratch->node->kind == NODE_CALL && scratch->location.root
                ? scratch->location.root->name
                : quote(subject, scratch->node));
    if (access->follows_outer && outer && outer->loop->counter && only_moves_line(subject))
        return arena_printf(arena,
                            "this loop only moves a line across the %ss, so move the lines of "
                            "eight neighbouring %s in one pass, with a buffer for each",
                            subject->spelling->row, outer->loop->counter->name);
    if (scratch && outer->loop->counter)
        return arena_printf(arena,
                            "if each iteration over %s fills %s before it reads that, give such "
                            "scratch arrays a dimension for %s, and make that loop the innermost",
                            outer->loop->counter->name, quote_array(subject, scratch->node),
                            outer->loop->counter->name);
    // Nothing is known of a loop around that a macro hides, or that did not parse.
    // Nor is anything proved about one with a call.
    if (access->follows_outer &&
        ((!outer && !is_transposition(subject->trace)) || (subject->hindrances & HINDERED_BY_CALL)))
        return arena_printf(
            arena, "make the loop over %s the innermost, if its iterations are independent",
            subject->trace->outer_counter->name);
    const char *order = order_advice(subject, access);
    if (order)
        return order;
    // A loop that only transposes exists to make the other layout.
    if (access->follows_outer && outer && outer->loop->children.count == 1 &&
        !operations_in(subject->facts) && is_transposition(subject->trace) &&
        !is_used_both_ways(subject->trace, access))
        return by_four_advice(subject, ", if its iterations are independent");
    if (only_copies_line(subject, access))
        return "this loop is itself the transposition, so copy eight neighbouring lines in one "
               "pass, to use all of each cache line";
    return transposition_advice(subject, access);
}

// Whether the nest visits only an edge or a face of the array, as an exchange of halos does.
// Another layout would move the stride to another face, and into every sweep over the whole array.
static bool walks_boundary(const Subject *subject, const Access *access)
{
    bool crosses_rows = false;
    const NestFacts *facts;
    for (const Construct *loop = outer_loop(subject->hot->loop);
         (facts = loops_facts(subject->loops, loop)); loop = outer_loop(loop)) {
        ARRAY_EACH (reference, &facts->references) {
            const Location *location = &reference->location;
            if (reference->node->start != access->node->start ||
                reference->node->end != access->node->end || !location->count)
                continue;
            if (value_moves_with(facts, location->steps[location->count - 1].index, facts->loop))
                return false;
            crosses_rows |= reference_movement(facts, reference, facts->loop) == MOVEMENT_ROW;
        }
    }
    return crosses_rows || !operations_in(subject->facts);
}

// Whether each iteration takes several neighbours from the row that it comes to, as a product that
// is blocked by hand does. They fill a vector as they are. A point's coordinates are all of its
// row.
static bool is_blocked(const Subject *subject, const Access *access)
{
    enum { VECTOR_BYTES = 32, COORDINATES = 3 };
    Trace *trace = subject->trace;
    uint64_t used = 0; // a bit for each byte on either side of the access's address
    ARRAY_EACH (other, &trace->accesses) {
        long distance;
        if (value_is_integer(value_subtract(&trace->algebra, other->address, access->address),
                             &distance) &&
            distance > -VECTOR_BYTES && distance < VECTOR_BYTES)
            used |= UINT64_C(1) << (distance + VECTOR_BYTES);
    }
    long count = __builtin_popcountll(used);
    return count > 1 &&
           (count * access->size >= VECTOR_BYTES || (access->through_row && count >= COORDINATES) ||
            (subject->hindrances & HINDERED_BY_SUM));
}

// With a row of a few elements, as of a cell's five unknowns, no other layout is better.
static bool has_short_rows(const Subject *subject, const Access *access)
{
    enum { MOST_ELEMENTS = 8 };
    const NestFacts *outer = subject->outer;
    long count = access->follows_outer && outer ? loop_trip_count(outer, outer->loop) : -1;
    return count >= 0 && count <= MOST_ELEMENTS;
}

// Along such a row, vectors gain even where the cache holds the whole array.
static bool has_long_rows(const Access *access)
{
    enum { LEAST_ELEMENTS = 64 };
    return access->follows_outer && fixed_stride(access) >= LEAST_ELEMENTS * access->size;
}

// Whether a transposition runs in tiles already: a loop further out moves both ends of this one.
static bool is_tiled(const Subject *subject)
{
    const NestFacts *facts;
    for (const Construct *around = outer_loop(subject->hot->loop);
         (facts = loops_facts(subject->loops, around)); around = outer_loop(around)) {
        const NestLoop *loop = loop_within(facts, subject->facts);
        if (loop && loop->counter && value_moves_with(facts, loop->first, facts->loop) &&
            value_moves_with(facts, loop->last, facts->loop))
            return is_transposition(subject->trace);
    }
    return false;
}

// Whether the two loops only rearrange a block that the cache holds.
static bool moves_small_block(const Subject *subject, const Access *access)
{
    const NestFacts *outer = subject->outer;
    long rows = loop_trip_count(subject->facts, subject->facts->loop),
         stride = fixed_stride(access);
    return outer && access->follows_outer && !operations_in(subject->facts) && rows > 0 && stride &&
           rows <= SMALL_ARRAY_BYTES / stride && !has_long_rows(access);
}

// Whether it is a table of coefficients, as w(2, i) is beside u(i, j). Each row of the grid comes
// back to it, so the cache has it.
static bool is_table_beside_grid(const Subject *subject, const Access *access)
{
    const NestFacts *outer = subject->outer;
    for (size_t i = 0; outer && i < outer->references.count; i++) {
        const Reference *load = &outer->references.items[i];
        if (load->node == access->node && !load->is_store && load->location.count == 2)
            return value_is_integer(load->location.steps[1].index, &(long){0}) &&
                   !value_moves_with(outer, load->location.steps[0].index, outer->loop) &&
                   is_transposition(subject->trace);
    }
    return false;
}

static bool is_real(const Node *node, const void *context)
{
    (void)context;
    return node->type.kind == TYPE_REAL;
}

// A `while` that the data ends, as one that follows a drop down a column, mostly takes few steps.
static bool ends_on_data(const Subject *subject)
{
    const Node *condition = subject->facts->loop->node->operands.items[LOOP_CONDITION];
    return !subject->facts->loop->counter && node_find(condition, is_real, NULL);
}

// Whether it only finds a row, as h[k][j] does for h[k][j][i], or its row is one that the data
// picks. Neither has a stride that another layout would shorten.
static bool is_row_lookup(const Subject *subject, const Access *access)
{
    const NestFacts *facts = subject->facts;
    ARRAY_EACH (other, &subject->trace->accesses)
        if (other->through_row && other->address.origin.load == access->node)
            return true;
    ARRAY_EACH (reference, &facts->references)
        if (access->through_row && reference->node == access->node &&
            reference_movement(facts, reference, facts->loop) == MOVEMENT_IRREGULAR)
            return true;
    return false;
}

static bool describe_column(const Subject *subject, const Access *access, Hint *hint)
{
    if (!(access->follows_outer
              ? subject->is_notable
              : subject->is_major && !(subject->hindrances & HINDERED_BY_GATHER) &&
                    !walks_boundary(subject, access) && !is_table_beside_grid(subject, access) &&
                    !is_walked_better_elsewhere(subject, access)) ||
        ends_on_data(subject) || is_row_lookup(subject, access) ||
        has_short_rows(subject, access) || walks_diagonal(subject, access) ||
        is_blocked(subject, access) || is_tiled(subject) || moves_small_block(subject, access) ||
        (touches_small_array(subject, access) && !has_long_rows(access)))
        return false;
    const char *advice = layout_advice(subject, access);
    if (!advice)
        return false;
    const char *text = quote(subject, access->node), *row = subject->spelling->row;
    hint->brief = arena_printf(subject->arena, "strided %s", text);
    hint->evidence =
        arena_printf(subject->arena, "%s moves to another %s in each iteration", text, row);
    if (access->follows_outer)
        hint->evidence =
            arena_printf(subject->arena, "%s, while the outer loop over %s walks along the %s",
                         hint->evidence, subject->trace->outer_counter->name, row);
    hint->advice = advice;
    return true;
}

// Whether the gaps are those between the rows of a matrix of structs, not between its fields.
static bool skips_structs(const Access *access)
{
    const Node *object = access->node->operands.items[0];
    return object->type.kind == TYPE_RECORD && object->type.size &&
           fixed_stride(access) > 2 * object->type.size;
}

// Whether the bytes that an access passes over are a third of all that the loop goes through.
static bool gaps_weigh(const Trace *trace, long unused)
{
    long all = 0;
    ARRAY_EACH (other, &trace->accesses) {
        const Access *first = trace->accesses.items;
        while (first->address.object != other->address.object)
            first++;
        all += first == other && !walks_column(other) ? fixed_stride(other) : 0;
    }
    return 3 * unused >= all;
}

// A chain from one iteration to the next, or several divisions and roots, outlast the loads.
static bool waits_for_arithmetic(const Subject *subject)
{
    enum { MANY_SLOW_OPERATIONS = 5 };
    ARRAY_EACH (carry, &subject->trace->carries)
        if (carry->type == TYPE_REAL &&
            (carry->kind == CARRY_RECURRENCE || carry->kind == CARRY_SCAN))
            return true;
    return subject->trace->divisions.count + subject->trace->calls.count >= MANY_SLOW_OPERATIONS;
}

static bool describe_gaps(const Subject *subject, const Access *access, Hint *hint)
{
    long stride = fixed_stride(access), used;
    bool is_field = access->node->kind == NODE_MEMBER;
    // Beside the work of a long function, a few fields cost little.
    if (!subject->is_major || calls_long_function(subject->facts) ||
        waits_for_arithmetic(subject) ||
        (is_field ? skips_structs(access) : !operations_in(subject->facts)) ||
        !access->node->type.size || stride < LEAST_GAP_BYTES ||
        access->node->type.kind == TYPE_POINTER || touches_small_array(subject, access) ||
        (used = bytes_used(subject->trace, access)) > stride / 2 ||
        !gaps_weigh(subject->trace, stride - used))
        return false;
    const char *text = quote(subject, access->node);
    hint->brief = arena_printf(subject->arena, "strided %s", text);
    hint->evidence = arena_printf(
        subject->arena, "%s moves by %ld bytes in each iteration, of which the loop uses %ld", text,
        stride, used);
    hint->advice = is_field ? arena_printf(subject->arena,
                                           "give the %s that this loop uses arrays of their own",
                                           subject->spelling->fields)
                            : "store the elements that this loop uses side by side";
    return true;
}

// A function of numbers, such as a library's own max, is likely too short to hide a stride.
static bool calls_only_functions_of_numbers(const Subject *subject)
{
    ARRAY_EACH (call, &subject->trace->calls)
        if (call->callee->kind != CALLEE_ROOT && call->callee->kind != CALLEE_MATH &&
            (call->callee->kind != CALLEE_EXTERNAL || !is_function_of_numbers(call->node)))
            return false;
    return !calls_long_function(subject->facts);
}

static bool mostly_follows_outer(const Trace *trace)
{
    size_t count = 0;
    ARRAY_EACH (access, &trace->accesses)
        count += access->follows_outer && walks_column(access);
    return 3 * count >= 2 * trace->accesses.count;
}

bool stride_check(const Subject *subject, Hint *hint)
{
    const Trace *trace = subject->trace;
    bool has_call = subject->hindrances & HINDERED_BY_CALL;
    if (trace->accesses.count > MOST_ACCESSES || runs_over_components(subject) ||
        (has_call && !(subject->is_major && mostly_follows_outer(trace) &&
                       calls_only_functions_of_numbers(subject))))
        return false;
    ARRAY_EACH (access, &trace->accesses) {
        if (has_call && !(access->follows_outer && walks_column(access)))
            continue;
        if (walks_column(access) ? describe_column(subject, access, hint)
                                 : describe_gaps(subject, access, hint)) {
            hint->at = position_of(subject, access->node);
            return true;
        }
    }
    return false;
}
