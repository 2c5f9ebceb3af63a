// Finds the loop that calls a hot function, for advice on code that is too short to share out.
#include "callers.h"

#include "ovannotate/source/queries/calls.h"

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
