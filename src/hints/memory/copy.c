// The copy rule: a loop that does nothing but copy whole arrays, element for element.
#include "vector/checks.h"

#include <string.h>

const Rule copy_rule = {
    .name = "copy",
    .summary = "A hot loop only copies one array to another.",
    .description =
        "A copy runs at the speed of memory, and only leaving it out makes it faster. The rule "
        "fires on a loop with 1% of the run in which each element goes to the same place in "
        "another array. Where the source is overwritten next, as a time step's is, let the two "
        "change roles. Loops that pack a part of an array into a buffer, or fill a halo, are left "
        "alone.",
    .before = "step(next, u);\n"
              "for (int i = 0; i < n; i++)\n"
              "    u[i] = next[i];\n",
    .after = "step(next, u);\n"
             "double *old = u;\n"
             "u = next;\n"
             "next = old;\n",
};

// Whether two subscripts have the same shape. Each array may have its own length of row.
static bool are_alike(Value a, Value b)
{
    long a_factors = 0, b_factors = 0;
    for (size_t i = 0; i < a.count && a.count == b.count; i++) {
        a_factors += a.terms[i].factor;
        b_factors += b.terms[i].factor;
    }
    return a.count == b.count && a_factors == b_factors;
}

// The subscripts on the way that change within the nest.
static size_t count_indexes(const Location *location)
{
    size_t count = 0;
    for (size_t i = 0; i < location->count; i++)
        count += value_varies(location->steps[i].index);
    return count;
}

// Whether the two differ in a fixed subscript, as a[0][j] and b[n][j] do. The loop then copies a
// face of one array to another face, and neither array can stand for the other.
static bool changes_face(const Location *from, const Location *to)
{
    for (size_t back = 1; back <= from->count && back <= to->count; back++) {
        const Step *a = &from->steps[from->count - back], *b = &to->steps[to->count - back];
        if (a->kind != b->kind || a->kind == STEP_FIELD)
            break;
        if (!value_varies(a->index) && !value_varies(b->index) && !value_equal(a->index, b->index))
            return true;
    }
    return false;
}

// Whether an array statement names all of the array, as u and u(:, :) do. Its elements then
// keep their places, whatever its bounds are.
static bool is_whole_array(const Subject *subject, const Reference *reference)
{
    const char *text = quote(subject, reference->node), *subscripts = strrchr(text, '(');
    return is_implied(reference->loop) && (!subscripts || !subscripts[strspn(subscripts, "(:, )")]);
}

static bool keeps_place(const Subject *subject, const NestFacts *facts, const Reference *load,
                        const Reference *store)
{
    const Location *from = &load->location, *to = &store->location;
    // A Fortran temporary has no name.
    if (!from->count || !to->root || !*to->root->name || !to->count ||
        references_share_array(load, store) || is_in_small_array(load) || is_in_small_array(store))
        return false;
    if (is_whole_array(subject, load) && is_whole_array(subject, store))
        return true;
    if (changes_face(from, to))
        return false;
    for (const NestLoop *loop = store->loop; loop; loop = loop->parent)
        if (reference_movement(facts, load, loop) != reference_movement(facts, store, loop))
            return false;
    return are_alike(from->steps[from->count - 1].index, to->steps[to->count - 1].index) &&
           count_indexes(from) == count_indexes(to);
}

bool copy_check(const Subject *subject, Hint *hint)
{
    Arena *arena = subject->arena;
    const NestLoop *loop = loop_within(subject->outer, subject->facts);
    const NestFacts *facts = loop ? subject->outer : subject->facts;
    loop = loop ? loop : facts->loop;
    Traffic traffic = loop_traffic(facts, loop);
    if (!traffic.only_copies || !subject->is_notable)
        return false;
    Strings copies = {0};
    const Reference *load = NULL;
    ARRAY_EACH (reference, &facts->references) {
        if (reference->loop != loop || !reference_movement(facts, reference, loop))
            continue;
        if (!reference->is_store) {
            load = reference;
            continue;
        }
        if (!load || reference->is_conditional != loop->is_conditional ||
            !keeps_place(subject, facts, load, reference))
            return false;
        ARRAY_PUSH(arena, &copies,
                   arena_printf(arena, "%s to %s", quote_array(subject, load->node),
                                quote_array(subject, reference->node)));
    }
    hint->brief = "only copies";
    // A template's elements have no size.
    unsigned bytes = traffic.loaded_bytes + traffic.stored_bytes;
    hint->evidence =
        arena_printf(arena, "the loop only copies %s%s", list_text(arena, copies),
                     bytes ? arena_printf(arena, ", %u bytes in each iteration", bytes) : "");
    hint->advice =
        arena_printf(arena,
                     "if one of the two is overwritten before it is read again, %s instead; or let "
                     "the loop that makes or uses the data work on the other array",
                     subject->spelling->exchange);
    return true;
}
