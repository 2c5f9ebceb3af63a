// The ways in which the source shows that a loop has few iterations.
#include "checks.h"

#include "ovannotate/base/words.h"

#include <string.h>

enum { SHORT_LOOP = 8, LEAST_COMPONENTS = 3 };

static bool is_small_number(const Node *node)
{
    return node->kind == NODE_INTEGER && node->number >= 0 && node->number <= SHORT_LOOP;
}

// As `n % 4`, `n & 3`, `min(n, 4)` and `flat ? 2 : 3` are.
static bool is_small_bound(const Node *bound)
{
    const Node *const *parts = bound->operands.items;
    if (bound->kind == NODE_BINARY)
        return word_in(bound->name, "% &") && is_small_number(parts[1]);
    if (bound->kind == NODE_IF)
        return parts[2] && is_small_bound(parts[1]) && is_small_bound(parts[2]);
    if (bound->kind == NODE_CALL)
        return same_string(bound->callee->name, "min") && bound->operands.count == 2 &&
               (is_small_bound(parts[0]) || is_small_bound(parts[1]));
    return is_small_number(bound);
}

static bool counts_up_from_number(const NestLoop *loop)
{
    long first;
    return loop->counter && loop->step > 0 && value_is_integer(loop->first, &first) && first >= 0;
}

// As `j < i` within a short loop over i.
static bool is_row_of_tiny_triangle(const Subject *subject)
{
    const NestLoop *inner = loop_within(subject->outer, subject->facts);
    if (!inner || !counts_up_from_number(inner) || !counts_up_from_number(subject->outer->loop))
        return false;
    const NestLoop *rows = subject->outer->loop;
    return inner->bound->variable == rows->counter && is_small_bound(rows->bound);
}

// Whether the counter always subscripts a dimension of a few elements, as in p->x[d] or v[d][i]. An
// array of one element may be a struct's open end.
static bool subscripts_tiny_dimension(const Node *node, const Variable *counter)
{
    if (node->kind == NODE_IF || node->kind == NODE_SWITCH ||
        (node->kind == NODE_BINARY && word_in(node->name, "&& ||")))
        return false;
    if (node->kind == NODE_SUBSCRIPT && node->operands.items[1]->variable == counter) {
        const Type *array = &node->operands.items[0]->type;
        if (array->kind == TYPE_ARRAY && array->target_size && array->size > array->target_size &&
            array->size <= SHORT_LOOP * array->target_size)
            return true;
    }
    ARRAY_EACH (operand, &node->operands)
        if (*operand && subscripts_tiny_dimension(*operand, counter))
            return true;
    return false;
}

bool is_short(const Subject *subject)
{
    const NestFacts *facts = subject->facts;
    const NestLoop *loop = facts->loop;
    // The bounds may be set further out, but an array of a few elements still limits the loop.
    ARRAY_EACH (reference, &facts->references)
        if (!reference->is_conditional && is_in_small_array(reference) &&
            reference_movement(facts, reference, loop) == MOVEMENT_NEXT &&
            reference->location.root->type.size <= SHORT_LOOP * reference->type.size)
            return true;
    // Old Fortran declares a dummy array with any extent.
    if (loop->counter && !loop->continues && !source_is_fortran(subject->hot->loop->file) &&
        subscripts_tiny_dimension(loop->node, loop->counter))
        return true;
    long count = loop_trip_count(facts, loop);
    return subject->trace->is_short || (count >= 0 && count <= SHORT_LOOP) ||
           (counts_up_from_number(loop) && is_small_bound(loop->bound)) ||
           is_row_of_tiny_triangle(subject);
}

// Collects the constants and global variables, other than the loop's bounds, that subscript the
// array at or below the node.
static void find_named_subscripts(const Subject *subject, const Node *node, const Variable *array,
                                  Strings *names)
{
    if (node->kind == NODE_SUBSCRIPT && node->operands.items[0]->variable == array) {
        const Node *index = node->operands.items[1];
        const Range *header = &subject->hot->loop->header;
        const char *name = quote(subject, index);
        if ((index->kind == NODE_INTEGER || (index->variable && index->variable->is_static)) &&
            !is_digit(*name) && !name[word_length(name)] && !strings_contain(names, name) &&
            !tokens_find_code(subject->hot->loop->file,
                              tokens_of(subject->hot->loop->file, *header), name))
            ARRAY_PUSH(subject->arena, names, name);
    }
    ARRAY_EACH (operand, &node->operands)
        if (*operand)
            find_named_subscripts(subject, *operand, array, names);
}

static bool subscripts_components(const Node *node, const void *context)
{
    const Subject *subject = context;
    if (node->kind != NODE_SUBSCRIPT || !node->operands.items[0]->variable ||
        node->operands.items[1]->variable != subject->facts->loop->counter)
        return false;
    Strings names = {0};
    find_named_subscripts(subject, subject->outer->loop->node, node->operands.items[0]->variable,
                          &names);
    return names.count >= LEAST_COMPONENTS;
}

bool runs_over_components(const Subject *subject)
{
    return subject->outer && subject->facts->loop->counter &&
           node_find(subject->facts->loop->node, subscripts_components, subject);
}

bool has_length_of_item(const Subject *subject)
{
    const Construct *around = outer_loop(subject->hot->loop);
    if (!around ||
        has_looked_up_length(subject->outer, loop_within(subject->outer, subject->facts)))
        return false;
    for (const Construct *loop = outer_loop(around); loop; loop = outer_loop(loop)) {
        const NestFacts *far = loops_facts(subject->loops, loop);
        const NestLoop *own = loop_within(far, subject->facts);
        // An item that gives the loop around its length too is a patch of a grid.
        if (has_looked_up_length(far, own))
            return !has_looked_up_length(far, own->parent);
    }
    return false;
}

bool is_in_simd_loop(const Subject *subject)
{
    for (const Construct *loop = outer_loop(subject->head); loop; loop = outer_loop(loop))
        if (loop_directive(loop) && directive_has_word(loop_directive(loop), "simd"))
            return true;
    return false;
}
