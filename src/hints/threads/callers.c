// Finds the loop that calls a hot function, for advice on code that is too short to share out.
#include "callers.h"

#include "ovannotate/loops/nodes.h"
#include "ovannotate/source/queries/calls.h"
#include "ovannotate/source/queries/contents.h"

// Whether the call gets another part of the data in each iteration, as in f(block[b]) or
// f(u + b * size). A loop over time steps passes the same data again.
static bool passes_own_part(const Construct *loop, const Construct *function)
{
    const Call *call;
    const Token *counter = loop_counter(loop);
    if (!counter || !count_calls_to(loop, function, &call))
        return false;
    const SourceFile *file = loop->file;
    Tokens tokens = tokens_of(file, call->range);
    for (const Token *token = tokens.first + 1; token + 1 < tokens.end; token++)
        if (token_same(file, token, counter) &&
            (token_in(file, token - 1, "[ *") || token_in(file, token + 1, "] *")))
            return true;
    return false;
}

// The innermost of the file's loops that do so; of several such, the first.
static const Construct *calling_loop_in(const SourceFile *file, const Construct *function)
{
    const Construct *found = NULL;
    ARRAY_EACH (each, &file->outline->constructs) {
        const Construct *loop = *each;
        if (loop->kind == CONSTRUCT_LOOP &&
            (!found || construct_holds_line(found, loop->header.start.line)) &&
            construct_enclosing(loop, CONSTRUCT_FUNCTION) != function &&
            passes_own_part(loop, function))
            found = loop;
    }
    return found;
}

const char *calling_loop_text(const Review *review, const Site *site)
{
    if (site->construct->kind != CONSTRUCT_FUNCTION)
        return NULL;
    const Construct *loop = calling_loop_in(site->file, site->construct);
    return loop ? arena_printf(review->arena, "the loop at line %u, which calls it",
                               loop->header.start.line)
                : NULL;
}

// As in grid[k][i], in a loop over i of a function that is given k.
static bool is_in_given_row(const Node *node, const void *context)
{
    const LoopSyntax *syntax = context;
    if (node->kind != NODE_SUBSCRIPT || node->operands.items[0]->kind != NODE_SUBSCRIPT)
        return false;
    const Variable *along = node->operands.items[1]->variable;
    const Variable *row = node->operands.items[0]->operands.items[1]->variable;
    return along && row && (!row->is_static || row->is_passed) &&
           count_assignments(syntax->loop, along) && !count_assignments(syntax->function, row);
}

const char *calling_rows_text(const Review *review, const Construct *loop)
{
    const LoopSyntax *syntax = &loops_find(review->loops, loop)->syntax;
    const Node *element = syntax->function && !construct_has_loops(loop)
                              ? node_find(syntax->loop, is_in_given_row, syntax)
                              : NULL;
    return element ? arena_printf(review->arena, "the callers, which choose %s",
                                  element->operands.items[0]->operands.items[1]->variable->name)
                   : NULL;
}
