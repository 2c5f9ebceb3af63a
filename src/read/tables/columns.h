// The columns of the "Functions and Loops" table, known by their headers.
#pragma once

#include "reading.h"

typedef enum {
    COLUMN_OTHER,
    COLUMN_NAME,
    COLUMN_MODULE,
    COLUMN_OPTIONS,
    COLUMN_CATEGORIES,
    // The rest hold numbers. An OWN_ column leaves out the loops inside the row.
    COLUMN_COVERAGE,
    COLUMN_MAX,
    COLUMN_WALL,
    COLUMN_OWN_COVERAGE,
    COLUMN_OWN_MAX,
    COLUMN_OWN_WALL,
    COLUMN_TIME,
    COLUMN_THREADS,
    COLUMN_DEVIATION_COVERAGE,
    COLUMN_DEVIATION_SECONDS,
    COLUMN_GFLOPS,
    COLUMN_EFFICIENCY,
    COLUMN_POTENTIAL_SPEEDUP,
    COLUMN_KINDS,
} ColumnKind;

typedef struct {
    ColumnKind kind;
    size_t run;
    const char *header;
} Column;

typedef struct {
    ARRAY(Column) list;
    bool has[COLUMN_KINDS];
    bool inclusive; // a loop's plain columns count its inner loops, as they do from MAQAO 2.21 on
} Columns;

bool column_is_numeric(ColumnKind kind);
// Whether these cells have a Name and a figure of MAQAO's.
bool columns_are_header(const Strings *cells);
// Whether `cells` names the runs below each of a comparison's headers.
bool columns_are_runs(Arena *arena, const Strings *headers, const Strings *cells);
// Adds the runs to the reading. `runs` is a comparison's second header row, or NULL.
bool columns_read(Reading *reading, unsigned line, const Strings *headers, const Strings *runs,
                  Columns *columns);
