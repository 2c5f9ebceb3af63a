// Making hints, and putting them into words.
#include "ovannotate/model/hint.h"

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
