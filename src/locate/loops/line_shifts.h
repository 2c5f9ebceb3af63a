// Finds how far each of a file's loop ranges has moved in an edit, by dynamic programming.
//
// An alignment gives each range one of a few shifts. Its worth is the sum of the ranges' scores at
// those shifts, less a cost wherever the shift changes from one range to the next, as that takes an
// edit. If three ranges fit at +4 and the last also fits at -9, then +4, +4, +4 is worth most.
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
