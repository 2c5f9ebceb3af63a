// The hash table: uthash, with its memory taken from an arena.
#include "ovannotate/base/table.h"

#define uthash_malloc(size) arena_alloc(arena, 1, size)
#define uthash_free(pointer, size) ((void)0)
#include <uthash.h>

// A table grows when one bucket has that many entries. With uthash's 10, a search in a large table
// spends most of its time on the entries before the right one, each of which misses the cache.
#undef HASH_BKT_CAPACITY_THRESH
#define HASH_BKT_CAPACITY_THRESH 5U

typedef struct TableEntry {
    void *value;
    UT_hash_handle hh;
    char key[];
} TableEntry;

static TableEntry *find_entry(const Table *table, const void *key, size_t length)
{
    TableEntry *entry;
    HASH_FIND(hh, table->entries, key, length, entry);
    return entry;
}

void *table_find(const Table *table, const void *key, size_t length)
{
    TableEntry *entry = find_entry(table, key, length);
    return entry ? entry->value : NULL;
}

void **table_slot(Arena *arena, Table *table, const void *key, size_t length)
{
    TableEntry *entry = find_entry(table, key, length);
    if (!entry) {
        entry = arena_alloc(arena, 1, sizeof *entry + length);
        memcpy(entry->key, key, length);
        HASH_ADD_KEYPTR(hh, table->entries, entry->key, length, entry);
    }
    return &entry->value;
}

void *table_find_string(const Table *table, const char *key)
{
    return table_find(table, key, strlen(key));
}

void **table_slot_string(Arena *arena, Table *table, const char *key)
{
    return table_slot(arena, table, key, strlen(key));
}

void *table_entry(Arena *arena, Table *table, const void *key, size_t length, size_t size)
{
    void **slot = table_slot(arena, table, key, length);
    if (!*slot)
        *slot = arena_alloc(arena, 1, size);
    return *slot;
}
