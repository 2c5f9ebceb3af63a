// How references move through memory as a loop runs, and how many bytes that comes to.
#include "proving.h"

#include <stdlib.h>

bool loop_encloses(const NestLoop *outer, const NestLoop *inner)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner != NULL;
}

bool value_moves_with(const NestFacts *facts, Value value, const NestLoop *loop)
{
    return value_depths(facts->walker, value) >> loop->depth & 1;
}

bool loop_length_moves_with(const NestFacts *facts, const NestLoop *inner, const NestLoop *outer)
{
    return !inner->counter ||
           value_moves_with(
               facts, value_subtract(facts->walker->algebra, inner->last, inner->first), outer);
}

long loop_trip_count(const NestFacts *facts, const NestLoop *loop)
{
    long span;
    if (!loop->counter || loop->step_is_variable ||
        !value_is_integer(value_subtract(facts->walker->algebra, loop->last, loop->first), &span) ||
        span < -INT64_MAX / 2 || span > INT64_MAX / 2)
        return -1;
    return span && (span < 0) != (loop->step < 0) ? 0 : span / loop->step + 1;
}

// How one subscript moves, as if it were the last.
static Movement index_movement(const NestFacts *facts, Value index, const NestLoop *loop)
{
    if (!value_moves_with(facts, index, loop))
        return MOVEMENT_NONE;
    Movement movement = MOVEMENT_NEXT;
    for (size_t i = 0; i < index.count; i++) {
        const Term *term = &index.terms[i];
        if (!value_moves_with(facts, (Value){term, 1}, loop))
            continue;
        if (!value_mentions((Value){term, 1}, loop->atom))
            return MOVEMENT_IRREGULAR;
        if (term->atoms[1] || loop->step_is_variable)
            movement = MOVEMENT_ROW;
        else if (movement == MOVEMENT_NEXT &&
                 (labs(loop->step) != 1 || (term->factor != 1 && term->factor != -1)))
            movement = MOVEMENT_GAPS;
    }
    return movement;
}

Movement reference_movement(const NestFacts *facts, const Reference *reference,
                            const NestLoop *loop)
{
    const Location *location = &reference->location;
    Movement movement = location->root ? MOVEMENT_NONE : MOVEMENT_IRREGULAR;
    for (size_t i = 0; i < location->count && movement != MOVEMENT_IRREGULAR; i++) {
        const Step *step = &location->steps[i];
        Movement own = index_movement(facts, step->index, loop);
        // A further step makes the earlier index one of rows, or of structs.
        if (movement != MOVEMENT_NONE)
            movement =
                step->kind == STEP_FIELD && movement != MOVEMENT_ROW ? MOVEMENT_GAPS : MOVEMENT_ROW;
        movement = own > movement ? own : movement;
    }
    return movement;
}

static bool take_same_steps(const Location *a, const Location *b)
{
    for (size_t i = 0; i < a->count && a->count == b->count; i++)
        if (a->steps[i].kind != b->steps[i].kind ||
            !same_string(a->steps[i].field, b->steps[i].field))
            return false;
    return a->root && a->root == b->root && a->count == b->count;
}

Value fastest_index(const Reference *reference)
{
    const Location *location = &reference->location;
    return location->count ? location->steps[location->count - 1].index : (Value){0};
}

bool references_share_array(const Reference *a, const Reference *b)
{
    return take_same_steps(&a->location, &b->location);
}

bool same_location(const Location *a, const Location *b)
{
    bool same = take_same_steps(a, b);
    for (size_t i = 0; same && i < a->count; i++)
        same =
            a->steps[i].kind != STEP_ANYWHERE && value_equal(a->steps[i].index, b->steps[i].index);
    return same;
}

bool are_different_parts(Algebra *algebra, const Location *a, const Location *b)
{
    for (size_t i = 0; i < a->count && i < b->count; i++) {
        Value ours = a->steps[i].index, theirs = b->steps[i].index;
        long number;
        // k and k + 1 may well be neighbours in a loop further out.
        if (!value_varies(ours) && !value_varies(theirs) && !value_equal(ours, theirs) &&
            (value_is_integer(ours, &number) ||
             !value_is_integer(value_subtract(algebra, ours, theirs), &number)))
            return true;
    }
    return false;
}

// Whether two places are in one array, a fixed number of elements apart.
static bool are_neighbours(Algebra *algebra, const Location *a, const Location *b)
{
    bool same = take_same_steps(a, b);
    for (size_t i = 0; same && i < a->count; i++)
        same = !value_varies(value_subtract(algebra, a->steps[i].index, b->steps[i].index));
    return same;
}

bool stays_in_row(const Reference *reference)
{
    const NestLoop *rows = reference->loop->parent;
    for (size_t i = 0; rows && i < reference->location.count; i++)
        if (value_mentions(reference->location.steps[i].index, rows->atom))
            return true;
    return false;
}

// Within a sweep that moves both on, the rows n and n - 1 are as much two as the rows 1 and 2.
static bool differ_in_fixed_index(const Reference *a, const Reference *b)
{
    for (size_t i = 0; stays_in_row(a) && i < a->location.count && i < b->location.count; i++) {
        Value ours = a->location.steps[i].index, theirs = b->location.steps[i].index;
        if (!value_varies(ours) && !value_varies(theirs) && !value_equal(ours, theirs))
            return true;
    }
    return false;
}

// However their indexes are picked, the references into one row fetch that row once.
bool references_are_one_stream(const NestFacts *facts, const Reference *a, const Reference *b)
{
    if (a->is_store != b->is_store || differ_in_fixed_index(a, b) ||
        are_different_parts(facts->walker->algebra, &a->location, &b->location))
        return false;
    return are_neighbours(facts->walker->algebra, &a->location, &b->location) ||
           (references_share_array(a, b) && stays_in_row(a) && stays_in_row(b) &&
            reference_movement(facts, a, a->loop) == MOVEMENT_IRREGULAR &&
            reference_movement(facts, b, b->loop) == MOVEMENT_IRREGULAR);
}

static bool is_reused(const NestFacts *facts, const Reference *reference)
{
    for (const NestLoop *outer = reference->loop->parent; outer; outer = outer->parent) {
        bool moves = reference_movement(facts, reference, outer) != MOVEMENT_NONE;
        for (const NestLoop *inner = reference->loop; inner != outer; inner = inner->parent)
            moves |= value_moves_with(facts, inner->first, outer);
        if (!moves)
            return true;
    }
    return false;
}

// Whether the value is an element as it is stored. A sign, abs() or a function of it is not.
static bool is_plain_element(const Node *node)
{
    if (node->is_converted)
        return false;
    if (node->kind == NODE_BLOCK || node->kind == NODE_RETURN)
        return node->operands.count &&
               is_plain_element(node->operands.items[node->operands.count - 1]);
    if (node->kind == NODE_CALL)
        return node->callee->kind == CALLEE_ELEMENT || node->callee->kind == CALLEE_ACCESSOR ||
               (node->callee->kind == CALLEE_INLINE && node->callee->body &&
                is_plain_element(node->callee->body));
    return node->kind == NODE_SUBSCRIPT || node->kind == NODE_MEMBER ||
           (node->kind == NODE_UNARY && same_string(node->name, "*"));
}

static bool is_copy(const Node *node)
{
    if (node->kind == NODE_BLOCK) {
        ARRAY_EACH (statement, &node->operands)
            if (!is_copy(*statement))
                return false;
        return node->operands.count > 0;
    }
    if (node->kind != NODE_ASSIGN || *node->name)
        return false;
    const Node *target = node->operands.items[0], *source = node->operands.items[1];
    return is_plain_element(source) && source->type.kind == target->type.kind &&
           source->type.size == target->type.size;
}

// A way out of a loop around it does not change what a loop does.
static bool has_effects(const NestFacts *facts, const NestLoop *loop)
{
    ARRAY_EACH (effect, &facts->effects)
        if (effect->kind != EFFECT_EXIT || !loop->parent || loop->ends_early)
            return true;
    return false;
}

Traffic loop_traffic(const NestFacts *facts, const NestLoop *loop)
{
    enum { MOST_STREAMS = 200 };
    const Reference *streams[MOST_STREAMS];
    Traffic traffic = {0};
    size_t loads = 0, stores = 0, irregular = 0;
    ARRAY_EACH (reference, &facts->references) {
        Movement movement =
            reference->loop == loop ? reference_movement(facts, reference, loop) : 0;
        if (!movement || reference->location.home || traffic.streams == MOST_STREAMS)
            continue;
        *(reference->is_store ? &stores : &loads) += 1;
        irregular += movement != MOVEMENT_NEXT;
        size_t at = 0;
        while (at < traffic.streams && !references_are_one_stream(facts, streams[at], reference))
            at++;
        if (at < traffic.streams)
            continue;
        streams[traffic.streams++] = reference;
        unsigned bytes = (unsigned)reference->type.size;
        *(reference->is_store ? &traffic.stored_bytes : &traffic.loaded_bytes) += bytes;
        traffic.reused_bytes += is_reused(facts, reference) ? bytes : 0;
    }
    traffic.only_copies = stores && loads == stores && stores == loop->statements && !irregular &&
                          !loop->operations && !has_effects(facts, loop) &&
                          is_copy(loop->node->operands.items[LOOP_BODY]);
    return traffic;
}
