// The catalog is one hash table. A key is a letter, the module, and a number or a name: F for a
// function's id, L for a loop's id, N for a function's name. The first row with a key keeps it.
#include "catalog.h"

#include "spans.h"

#include <stdlib.h>
#include <string.h>

Catalog catalog_start(Reading *reading)
{
    return (Catalog){reading, .key.arena = reading->scratch};
}

static const Text *make_key(Catalog *catalog, RowKind kind, RowId id, const char *name)
{
    Text *key = &catalog->key;
    key->length = 0;
    text_add(key, name ? "N" : kind == ROW_LOOP ? "L" : "F");
    text_add_bytes(key, id.module, strlen(id.module) + 1);
    if (name)
        text_add(key, name);
    else
        text_add_bytes(key, (const char *)&id.number, sizeof id.number);
    return key;
}

static Row *find(Catalog *catalog, RowKind kind, RowId id, const char *name)
{
    const Text *key = make_key(catalog, kind, id, name);
    return table_find(&catalog->rows, key->bytes, key->length);
}

static void enter(Catalog *catalog, Row *row, RowId id, const char *name)
{
    const Text *key = make_key(catalog, row->kind, id, name);
    void **slot = table_slot(catalog->reading->scratch, &catalog->rows, key->bytes, key->length);
    if (!*slot)
        *slot = row;
}

void catalog_enter(Catalog *catalog, Row *row, RowId id)
{
    Reading *reading = catalog->reading;
    id.module = reading_keep(reading, id.module);
    size_t place = row->index - reading->first_row;
    while (catalog->ids.count <= place)
        ARRAY_PUSH(reading->scratch, &catalog->ids, (RowId){NULL, -1});
    catalog->ids.items[place] = id;
    if (id.number >= 0)
        enter(catalog, row, id, NULL);
    if (row->kind == ROW_FUNCTION)
        enter(catalog, row, id, row->full_name);
}

RowId catalog_id(const Catalog *catalog, const Row *row)
{
    size_t place = row->index - catalog->reading->first_row;
    if (place < catalog->ids.count && catalog->ids.items[place].module)
        return catalog->ids.items[place];
    return (RowId){row->module, -1};
}

RowId catalog_parse_id(Catalog *catalog, const char *object, const char *module)
{
    const char *last = object ? strrchr(object, '_') : NULL;
    char *end = NULL;
    long number = last ? strtol(last + 1, &end, 10) : -1;
    if (!last || end == last + 1 || *end)
        return (RowId){module, -1};
    return (RowId){arena_strndup(catalog->reading->scratch, object, (size_t)(last - object)),
                   number};
}

Row *catalog_function(Catalog *catalog, RowId id, const char *name)
{
    Row *row = id.number >= 0 ? find(catalog, ROW_FUNCTION, id, NULL) : NULL;
    if (row)
        return row;
    row = find(catalog, ROW_FUNCTION, id, name);
    return row && (id.number < 0 || catalog_id(catalog, row).number < 0) ? row : NULL;
}

Row *catalog_loop(Catalog *catalog, RowId id)
{
    return find(catalog, ROW_LOOP, id, NULL);
}

Row *catalog_add_loop(Catalog *catalog, Row *function, RowId id)
{
    Row *loop = catalog_loop(catalog, id);
    if (!loop && (loop = reading_add_loop(catalog->reading, function, ""))) {
        loop->loop_id = id.number;
        catalog_enter(catalog, loop, id);
    }
    return loop;
}

void catalog_finish(Catalog *catalog)
{
    reading_order_rows(catalog->reading);
    spans_complete_rows(catalog->reading);
}
