// Recognizes the statements that fold a value into a variable or an element.
//
//     s += a[i];   s = s - a[i] + 1;   n++;            a sum
//     m = fmax(m, x);   if (x > m) m = x;              a maximum
//     if (x > m) m = y;   s = a[i] - s;                neither
//
// The result names the nodes that stand for the variable. If the folded value mentions it too, that
// other mention is an ordinary read, and the variable is no reduction.
#include "walker.h"

#include "ovannotate/base/words.h"

#include <string.h>

static bool may_have_effects(const Node *node)
{
    if (node->callee)
        return node->callee->kind == CALLEE_OPAQUE || node->callee->kind > CALLEE_MATH;
    return node->kind == NODE_ASSIGN || node->kind == NODE_OPAQUE || node->kind > NODE_IF ||
           word_in(node->name ? node->name : "", "++ -- ?");
}

// Whether the two are written alike, and so have the same value when one follows the other.
static bool same_expression(const Node *a, const Node *b)
{
    if (!a || !b)
        return a == b;
    if (a->kind != b->kind || a->number != b->number || a->variable != b->variable ||
        a->is_truncated != b->is_truncated || a->operands.count != b->operands.count ||
        !same_string(a->name, b->name) ||
        (a->callee && !same_string(a->callee->name, b->callee->name)) || may_have_effects(a) ||
        a->kind == NODE_CONSTANT)
        return false;
    for (size_t i = 0; i < a->operands.count; i++)
        if (!same_expression(a->operands.items[i], b->operands.items[i]))
            return false;
    return true;
}

static Update update_of_operator(const char *symbol)
{
    static const struct {
        const char *symbols;
        Update update;
    } operators[] = {{"+ - ++ --", UPDATE_SUM},
                     {"*", UPDATE_PRODUCT},
                     {"&", UPDATE_AND},
                     {"|", UPDATE_OR},
                     {"^", UPDATE_XOR}};
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (word_in(symbol, operators[i].symbols))
            return operators[i].update;
    return UPDATE_NONE;
}

static Update update_of(const Node *node)
{
    if (node->kind == NODE_CALL && node->callee->kind == CALLEE_EXTREME)
        return strstr(node->callee->name, "max") ? UPDATE_MAX : UPDATE_MIN;
    return node->kind == NODE_BINARY ? update_of_operator(node->name) : UPDATE_NONE;
}

// The operand of a chain of like operators that is the target, and is not subtracted.
static const Node *find_in_chain(const Node *chain, const Node *target, Update update)
{
    if (chain->is_truncated || (chain->is_converted && target->type.kind != TYPE_REAL))
        return NULL;
    if (same_expression(chain, target))
        return chain;
    if (update_of(chain) != update || chain->type.kind != target->type.kind)
        return NULL;
    size_t count = same_string(chain->name, "-") ? 1 : chain->operands.count;
    const Node *found = NULL;
    for (size_t i = 0; i < count && !found; i++)
        found = find_in_chain(chain->operands.items[i], target, update);
    return found;
}

// The target becomes `taken` when `test` is true, and stays as it is otherwise.
static UpdateMatch match_extreme(const Node *test, const Node *target, const Node *taken,
                                 bool when_true)
{
    // A signed target that is compared as unsigned would not be ordered as its type is.
    if (test->kind != NODE_BINARY || !word_in(test->name, "< <= > >=") ||
        taken->type.kind != target->type.kind || taken->is_converted ||
        taken->type.is_unsigned != target->type.is_unsigned)
        return (UpdateMatch){0};
    for (size_t side = 0; side < 2; side++) {
        const Node *own = test->operands.items[side];
        if (!same_expression(own, target) || !same_expression(test->operands.items[!side], taken))
            continue;
        bool own_is_smaller = (*test->name == '<') == (side == 0);
        return (UpdateMatch){own_is_smaller == when_true ? UPDATE_MAX : UPDATE_MIN, {target, own}};
    }
    return (UpdateMatch){0};
}

// m = x > m ? x : m
static UpdateMatch match_choice(const Node *target, const Node *choice)
{
    for (size_t arm = 1; arm <= 2 && !choice->is_converted; arm++) {
        const Node *kept = choice->operands.items[arm], *taken = choice->operands.items[3 - arm];
        if (!taken || !same_expression(kept, target))
            continue;
        UpdateMatch match = match_extreme(choice->operands.items[0], target, taken, arm == 2);
        match.mentions[2] = kept;
        return match;
    }
    return (UpdateMatch){0};
}

// if (x > m) m = x;
static UpdateMatch match_condition(const Node *statement)
{
    const Node *then = statement->operands.items[1];
    while (then->kind == NODE_BLOCK && then->operands.count == 1)
        then = then->operands.items[0];
    if (statement->operands.items[2] || then->kind != NODE_ASSIGN || *then->name)
        return (UpdateMatch){0};
    return match_extreme(statement->operands.items[0], then->operands.items[0],
                         then->operands.items[1], true);
}

static UpdateMatch match_assignment(const Node *statement)
{
    const Node *target = statement->operands.items[0], *source = statement->operands.items[1];
    // An integer that takes a real is cut down in each step.
    if (target->type.kind == TYPE_INTEGER && source->type.kind != TYPE_INTEGER)
        return (UpdateMatch){0};
    if (*statement->name)
        return (UpdateMatch){update_of_operator(statement->name), {target}};
    if (source->kind == NODE_IF)
        return match_choice(target, source);
    Update update = update_of(source);
    const Node *own = update ? find_in_chain(source, target, update) : NULL;
    return own ? (UpdateMatch){update, {target, own}} : (UpdateMatch){0};
}

UpdateMatch match_update(const Node *statement)
{
    UpdateMatch match = {0};
    if (statement->kind == NODE_UNARY && word_in(statement->name, "++ --"))
        match = (UpdateMatch){UPDATE_SUM, {statement->operands.items[0]}};
    else if (statement->kind == NODE_ASSIGN)
        match = match_assignment(statement);
    else if (statement->kind == NODE_IF)
        match = match_condition(statement);
    // A bool, which has one byte, does not add as a number does.
    Type type = match.update ? match.mentions[0]->type : (Type){0};
    bool is_number = type.kind == TYPE_REAL || (type.kind == TYPE_INTEGER && type.size > 1);
    return is_number ? match : (UpdateMatch){0};
}
