// Reads the files of an experiment folder other than its pages. LProf is MAQAO's profiler.
#pragma once

#include "catalog.h"
#include "tables/csv.h"

// lprof_functions.csv or lprof_loops.csv, of a run or of one thread. The numbers are the indexes of
// its columns, or CSV_NO_COLUMN.
typedef struct {
    Csv csv;
    RowKind kind;
    size_t id, module, function_name, function_id, source, level, categories, symbol;
    size_t coverage, wall, min, mean, max, deviation_coverage, deviation_seconds, threads;
} LprofTable;

// False when the text is no such table.
bool lprof_start(Arena *arena, const char *text, LprofTable *table);
// The row of the profile that the table's current line is about, or NULL.
Row *lprof_find_row(Catalog *catalog, const LprofTable *table);
// Adds the table's rows, or refines those that a page gave.
bool lprof_read(Catalog *catalog, LprofTable *table, size_t run);

// From a run's folder: its length, sampling period and processes, and each thread's time in each
// row.
void threads_read(Catalog *catalog, const char *folder, size_t run);

// From the pages' folder: who called the functions of libraries.
bool call_chains_read(Catalog *catalog, const char *pages_folder);

// One function's loop tree, in Lua or JSON: nesting, labels and full paths.
bool hierarchy_read(Catalog *catalog, Row *function, const char *text);
// From the experiment's folder: loop trees, vectorization figures and compiler options.
bool static_data_read(Catalog *catalog, const char *experiment);
