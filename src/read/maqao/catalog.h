// A report's rows by MAQAO's ids, for the layouts that spread one row over several files.
#pragma once

#include "ovannotate/base/text.h"
#include "reading.h"

// Functions and loops are numbered apart, in each module. A negative number is no id.
typedef struct {
    const char *module; // as MAQAO's files spell it: "binary" for the executable, up to 2.12
    long number;
} RowId;

typedef struct {
    Reading *reading;
    Table rows;
    ARRAY(RowId) ids; // by the row's place in the report
    Text key;
} Catalog;

Catalog catalog_start(Reading *reading);
// Lets the row be found by this id, and a function also by its name.
void catalog_enter(Catalog *catalog, Row *row, RowId id);
// The id that the row was entered with; else its module and -1.
RowId catalog_id(const Catalog *catalog, const Row *row);
// Parses a page's "MODULE_ID": "app_5" is number 5 in the module app. If `object` is NULL or does
// not end in a number, the result is `module` and -1.
RowId catalog_parse_id(Catalog *catalog, const char *object, const char *module);

// NULL when there is none. A function that lacks a number on either side is found by its name.
Row *catalog_function(Catalog *catalog, RowId id, const char *name);
Row *catalog_loop(Catalog *catalog, RowId id);
// The loop with this id, which is added to `function` if it is new. A new loop has no label yet.
// NULL past the limit on rows.
Row *catalog_add_loop(Catalog *catalog, Row *function, RowId id);

// Call this last. It sorts the rows into the order of their tree, and completes their labels and
// paths.
void catalog_finish(Catalog *catalog);
