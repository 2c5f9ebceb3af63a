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
void catalog_enter(Catalog *catalog, Row *row, RowId id);
RowId catalog_id(const Catalog *catalog, const Row *row);
// "MODULE_ID". Where it is NULL or has no number, the id has only `module`.
RowId catalog_parse_id(Catalog *catalog, const char *object, const char *module);

// NULL when there is none. A function that lacks a number on either side is found by its name.
Row *catalog_function(Catalog *catalog, RowId id, const char *name);
Row *catalog_loop(Catalog *catalog, RowId id);
// The function's loop with this id. A new one has no label yet. NULL past a limit.
Row *catalog_add_loop(Catalog *catalog, Row *function, RowId id);

// Ends the catalog's use: settles labels and paths, and puts the rows in the order of their tree.
void catalog_finish(Catalog *catalog);
