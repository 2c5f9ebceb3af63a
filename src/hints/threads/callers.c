// Finds the loop that calls a hot function, for advice on code that is too short to share out.
#include "callers.h"

#include "ovannotate/source/queries/calls.h"

// The innermost of the file's loops that call the function; of several such, the first.
static const Construct *calling_loop_in(const SourceFile *file, const Construct *function)
{
    const Construct *found = NULL;
    ARRAY_EACH (each, &file->outline->constructs) {
        const Construct *loop = *each;
        if (loop->kind == CONSTRUCT_LOOP &&
            (!found || construct_holds_line(found, loop->header.start.line)) &&
            construct_enclosing(loop, CONSTRUCT_FUNCTION) != function &&
            count_calls_to(loop, function, NULL))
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
