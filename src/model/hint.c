// Making hints, and putting them into words.
#include "ovannotate/model/hint.h"

#include "ovannotate/base/text.h"
#include "ovannotate/model/site.h"

#include <math.h>

Hint *hint_add(Arena *arena, Hints *hints, Hint hint)
{
    Hint *copy = ARENA_NEW(arena, Hint);
    *copy = hint;
    if (!(copy->gain_seconds > 0))
        copy->gain_seconds = NAN;
    ARRAY_PUSH(arena, hints, copy);
    return copy;
}

const char *hint_message(Arena *arena, const Hint *hint)
{
    return hint->advice ? arena_printf(arena, "%s; %s", hint->evidence, hint->advice)
                        : hint->evidence;
}

void hint_address(Arena *arena, Hint *hint, const char *cause)
{
    if (hint->addressed)
        return;
    hint->addressed = true;
    hint->brief = arena_printf(arena, "addressed: %s", hint->brief);
    hint->evidence =
        arena_printf(arena, "addressed, as %s; before that, %s", cause, hint->evidence);
    hint->advice = NULL;
    hint->gain_seconds = NAN;
    hint->finding = NULL;
    ARRAY_EACH (site, &hint->sites)
        ARRAY_EACH (own, &(*site)->hints)
            if ((*own)->finding == hint) {
                hint_address(arena, *own, cause);
                (*own)->finding = hint;
            }
}

Hint *hint_with_rule(const Hints *hints, const char *rule)
{
    ARRAY_EACH (hint, hints)
        if (same_string((*hint)->rule, rule))
            return *hint;
    return NULL;
}
