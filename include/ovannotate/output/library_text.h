// The time in libraries, MPI and the kernel in words. All results are safe to print.
#pragma once

#include "ovannotate/model/hotspots.h"

typedef struct {
    const Unplaced *unplaced;
    const char *name; // "pow in libm.so.6", with the run and the threads where they matter
    double seconds;   // of the slowest thread
    double share;     // of the run, in percent
    bool estimated;
    bool same_callers; // as the row before it, which it belongs with
} LibraryRow;

typedef struct {
    ARRAY(LibraryRow) rows; // the longest first, each followed by those with the same callers
    size_t left_out;
} LibraryRows;

// "pow", "the kernel", "code without a name".
const char *library_function_name(Arena *arena, const Row *row);
// The heading above the rows.
const char *libraries_title(Arena *arena, const Hotspots *hotspots);
// The largest of the shown rows that have enough samples.
LibraryRows library_rows(Arena *arena, const Hotspots *hotspots);

// Gives the path that a writer shows for a file.
typedef const char *PathOf(void *writer, const SourceFile *file);
// "a.c:5 in #1 (75%), b.c:9 (25%), inferred from the source", or NULL when there are no callers.
const char *callers_text(Arena *arena, const Hotspots *hotspots, const Unplaced *unplaced,
                         PathOf *path_of, void *writer);
