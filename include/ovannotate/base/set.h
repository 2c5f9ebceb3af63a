// A Table as a set of keys. table_find() tells whether it has one.
#pragma once

#include "ovannotate/base/table.h"

#include <stdbool.h>

// False when the key was there already.
static inline bool set_add(Arena *arena, Table *set, const void *key, size_t length)
{
    void **slot = table_slot(arena, set, key, length);
    bool is_new = !*slot;
    *slot = set;
    return is_new;
}
