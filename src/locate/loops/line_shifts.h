// Lays a file's loop ranges on its edited lines. Each range takes one of a few shifts; an alignment
// is worth its ranges' scores, less a cost for each place where the shift changes.
#pragma once

#include "ovannotate/base/arena.h"

typedef struct {
    size_t range_count, shift_count;
    const unsigned *lines; // each range's first, ascending
    const long *shifts;    // the first is 0
    const double *scores;  // for each range, one for each shift
} Alignment;

// For each range and shift, the worth of the best alignment that gives that range that shift.
double *alignment_worths(Arena *arena, const Alignment *alignment);
