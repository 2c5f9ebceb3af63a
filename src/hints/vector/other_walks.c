// Whether another loop of the function walks an array in a better order than the hot one. With
//
//     for (j ...) u[j][0] = u[j][1];          the hot loop moves the second subscript from the end,
//     for (j ...) for (i ...) u[j][i] *= 2;   and this one the last,
//
// another layout of u would only move the jumps from the first loop into the second.
#include "checks.h"

enum { NOT_MOVED = INT32_MAX };

// The first subscript with the counter in it, counted from the one that changes fastest in memory.
static unsigned moved_subscript(const Node *element, const Variable *counter)
{
    for (unsigned place = 0; element->kind == NODE_SUBSCRIPT;
         place++, element = element->operands.items[0])
        if (node_mentions(element->operands.items[1], counter))
            return place;
    return NOT_MOVED;
}

static const Node *array_of(const Node *element)
{
    while (element->kind == NODE_SUBSCRIPT)
        element = element->operands.items[0];
    return element;
}

static bool is_same_array(const Node *a, const Node *b)
{
    return a->kind == b->kind &&
           (a->kind == NODE_MEMBER ? same_string(a->name, b->name)
                                   : a->kind == NODE_VARIABLE && a->variable == b->variable);
}

// `counter` is that of the innermost loop around the node, or NULL.
static bool walks_faster(const Node *node, const Variable *counter, const Node *array,
                         unsigned place)
{
    if (node->kind == NODE_LOOP) {
        const Node *step = node->operands.items[LOOP_STEP];
        counter = step && step->operands.count ? step->operands.items[0]->variable : NULL;
    }
    if (node->kind == NODE_SUBSCRIPT && is_same_array(array_of(node), array))
        return counter && moved_subscript(node, counter) < place;
    ARRAY_EACH (operand, &node->operands)
        if (*operand && walks_faster(*operand, counter, array, place))
            return true;
    return false;
}

bool is_walked_better_elsewhere(const Subject *subject, const Access *access)
{
    const Node *function = subject->hot->source->syntax.function;
    unsigned place = moved_subscript(access->node, subject->facts->loop->counter);
    return function && place != NOT_MOVED &&
           walks_faster(function, NULL, array_of(access->node), place);
}
