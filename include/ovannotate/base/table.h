// A hash table in an arena, from bytes to pointers. All zeroes is an empty table.
#pragma once

#include "ovannotate/base/arena.h"

typedef struct {
    struct TableEntry *entries;
} Table;

// NULL when the key is absent. Safe from several threads while nobody inserts.
void *table_find(const Table *table, const void *key, size_t length);
// Where the key's value is kept; a new key is copied, and starts with NULL.
void **table_slot(Arena *arena, Table *table, const void *key, size_t length);

void *table_find_string(const Table *table, const char *key);
void **table_slot_string(Arena *arena, Table *table, const char *key);

// The key's value, which is a zeroed Type the first time.
#define TABLE_ENTRY(arena, table, Type, key, length) \
    ((Type *)table_entry(arena, table, key, length, sizeof(Type)))
__attribute__((returns_nonnull)) void *table_entry(Arena *arena, Table *table, const void *key,
                                                   size_t length, size_t size);
