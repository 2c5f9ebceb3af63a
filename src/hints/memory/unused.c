// `area = a[i]` costs nothing where only an #if arm that the build leaves out reads `area`.
#include "unused.h"

#include "ovannotate/base/words.h"
#include "ovannotate/loops/nodes.h"

// How far a value is followed from one variable to the next. Beyond that it counts as used.
enum { MOST_STEPS = 3 };

static bool has_effect(const Node *node, const void *context)
{
    (void)context;
    if (node->kind == NODE_CALL)
        return !node->callee ||
               (node->callee->kind != CALLEE_PURE && node->callee->kind != CALLEE_EXTREME &&
                node->callee->kind != CALLEE_ELEMENT);
    return node->kind == NODE_ASSIGN || node->kind == NODE_OPAQUE || node->type.is_volatile ||
           (node->kind == NODE_UNARY && word_in(node->name, "++ --"));
}

// The numeric variable that the statement sets to its last operand, if it does nothing else.
static const Variable *variable_set_by(const Node *node)
{
    const Variable *variable = NULL;
    if (node && node->kind == NODE_ASSIGN && !*node->name &&
        node->operands.items[0]->kind == NODE_VARIABLE)
        variable = node->operands.items[0]->variable;
    else if (node && node->kind == NODE_DECLARE && node->operands.count == 1)
        variable = node->variable;
    if (!variable || variable->is_static || variable->is_reference || variable->is_exposed ||
        variable->is_passed || variable->sizes_array || variable->shares_storage ||
        variable->type.is_volatile ||
        (variable->type.kind != TYPE_REAL && variable->type.kind != TYPE_INTEGER))
        return NULL;
    return node_find(node->operands.items[node->operands.count - 1], has_effect, NULL) ? NULL
                                                                                       : variable;
}

static bool is_needed(const NestFacts *facts, const Variable *variable, unsigned steps);

static bool uses(const NestFacts *facts, const Node *node, const Variable *variable, unsigned steps)
{
    if (node->kind == NODE_VARIABLE)
        return node->variable == variable;
    ARRAY_EACH (part, &node->operands) {
        const Variable *set = node->kind == NODE_BLOCK ? variable_set_by(*part) : NULL;
        if (set ? set != variable && node_mentions(*part, variable) &&
                      is_needed(facts, set, steps + 1)
                : *part && uses(facts, *part, variable, steps))
            return true;
    }
    return false;
}

static bool declares(const Node *node, const void *variable)
{
    return node->kind == NODE_DECLARE && node->variable == variable;
}

static bool stays_in_iteration(const NestFacts *facts, const Variable *variable)
{
    ARRAY_EACH (scalar, &facts->scalars)
        if (scalar->variable == variable)
            return scalar->role == ROLE_PRIVATE;
    return node_find(facts->loop->node, declares, variable);
}

static bool is_needed(const NestFacts *facts, const Variable *variable, unsigned steps)
{
    return steps > MOST_STEPS || !stays_in_iteration(facts, variable) ||
           uses(facts, facts->loop->node, variable, steps);
}

// Whether the next statement of the block that names the variable only sets it again.
static bool is_overwritten(const Node *block, size_t statement, const Variable *variable)
{
    for (size_t i = statement + 1; i < block->operands.count; i++) {
        const Node *next = block->operands.items[i];
        if (!next || (next->kind != NODE_ASSIGN && next->kind != NODE_DECLARE))
            return false;
        if (node_mentions(next, variable))
            return variable_set_by(next) == variable &&
                   !node_mentions(next->operands.items[next->operands.count - 1], variable);
    }
    return false;
}

static bool is_unused_in(const NestFacts *facts, const Node *code, const Node *node)
{
    for (size_t i = 0; i < code->operands.count; i++) {
        const Node *part = code->operands.items[i];
        if (!node_holds(part, node))
            continue;
        const Variable *set = code->kind == NODE_BLOCK ? variable_set_by(part) : NULL;
        return set ? is_overwritten(code, i, set) || !is_needed(facts, set, 0)
                   : is_unused_in(facts, part, node);
    }
    return false;
}

bool is_unused(const NestFacts *facts, const Node *node)
{
    return !facts->is_too_large && is_unused_in(facts, facts->loop->node, node);
}
