// A typed growable array in an arena. All zeroes is an empty array.
#pragma once

#include "ovannotate/base/arena.h"

#include <stdbool.h>

#define ARRAY(Type)             \
    struct {                    \
        Type *items;            \
        size_t count, capacity; \
    }

// Growing may move the items: keep indexes, or store pointers.
#define ARRAY_PUSH(arena, array, ...)                                                            \
    ((array)->items = array_make_room(arena, (array)->items, (array)->count, &(array)->capacity, \
                                      sizeof *(array)->items),                                   \
     (array)->items[(array)->count] = (__VA_ARGS__), (void)(array)->count++)

// `item` points at each element in turn.
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a declarator.
#define ARRAY_EACH(item, array)                              \
    for (__typeof__(*(array)->items) *item = (array)->items; \
         item && item < (array)->items + (array)->count; item++)

// Drops, in place, the elements for which the condition on `item` is false.
#define ARRAY_KEEP(item, array, ...)            \
    do {                                        \
        size_t kept = 0;                        \
        ARRAY_EACH (item, array)                \
            if (__VA_ARGS__)                    \
                (array)->items[kept++] = *item; \
        (array)->count = kept;                  \
    } while (0)
// NOLINTEND(bugprone-macro-parentheses)

#define ARRAY_SORT(array, compare) \
    array_sort((array)->items, (array)->count, sizeof *(array)->items, compare)

// -1, 0 or 1, for comparison functions.
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

typedef ARRAY(const char *) Strings;

__attribute__((returns_nonnull)) void *array_make_room(Arena *arena, void *items, size_t count,
                                                       size_t *capacity, size_t size);
// Not stable: break ties in `compare`, so that the output never depends on the C library.
void array_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
bool strings_contain(const Strings *strings, const char *string);
void strings_append(Arena *arena, Strings *strings, const Strings *more);
