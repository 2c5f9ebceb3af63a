// Finds how far each of a file's loop ranges has moved in an edit, by dynamic programming.
//
// An alignment gives each range one of a few shifts. Its worth is the sum of the ranges' scores at
// those shifts, less a cost wherever the shift changes from one range to the next, as that takes an
// edit. If three ranges fit at +4 and the last also fits at -9, then +4, +4, +4 is worth most.
//
// One more choice is GONE: the range's loop was deleted. It takes an edit too, and that edit may
// give the next range any shift.
#pragma once

#include "ovannotate/base/arena.h"

#include <limits.h>

#define GONE LONG_MIN

typedef struct {
    size_t range_count, shift_count;
    const unsigned *lines; // each range's first, ascending
    const long *shifts;    // the first is 0, and the last GONE
    const double *scores;  // for each range, one for each shift
} Alignment;

// For each range and shift, the worth of the best alignment that gives that range that shift.
double *alignment_worths(Arena *arena, const Alignment *alignment);
