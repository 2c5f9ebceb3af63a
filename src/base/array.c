// The functions behind the ARRAY macros, and a few for arrays of strings.
#include "ovannotate/base/array.h"

#include <stdlib.h>
#include <string.h>

void *array_make_room(Arena *arena, void *items, size_t count, size_t *capacity, size_t size)
{
    if (items && count < *capacity)
        return items;
    *capacity = count ? 2 * count : 2;
    void *larger = arena_alloc(arena, *capacity, size);
    if (items)
        memcpy(larger, items, count * size);
    return larger;
}

void array_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, size, compare);
}

bool strings_contain(const Strings *strings, const char *string)
{
    ARRAY_EACH (item, strings)
        if (strcmp(*item, string) == 0)
            return true;
    return false;
}

void strings_append(Arena *arena, Strings *strings, const Strings *more)
{
    ARRAY_EACH (string, more)
        ARRAY_PUSH(arena, strings, *string);
}
