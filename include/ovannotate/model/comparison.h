// The verdict on one run against the baseline, which is the first run of a comparison.
#pragma once

#include "ovannotate/model/site.h"

typedef enum { OUTCOME_UNKNOWN, OUTCOME_TIE, OUTCOME_FASTER, OUTCOME_SLOWER } RunOutcome;

typedef enum {
    SHIFT_HOTSPOT, // in seconds of the slowest thread; the others are means over all threads
    SHIFT_OPENMP,
    SHIFT_MPI,
    SHIFT_LIBRARIES,
    SHIFT_UNMATCHED, // rows without a place, and hotspots whose twins may be among those
} ShiftKind;

// A part of the run that takes a different time.
typedef struct {
    ShiftKind kind;
    double before, after; // seconds
    // SHIFT_HOTSPOT: where most of the work is in each run. They differ when it moved into a region
    // or was inlined, and one is NULL when that run lacks it. SHIFT_LIBRARIES: the hotspot that
    // probably does the work itself, in the run that spends less in libraries; else NULL.
    const Site *from, *to;
    const Row *row;  // SHIFT_LIBRARIES: the function that has most of the difference, or NULL
    bool only_moved; // SHIFT_HOTSPOT: the work takes about as long in its new place
} Shift;

// A hint that only one of the two runs has.
typedef struct {
    const char *rule, *brief;
    const Site *site; // NULL for a finding
} HintChange;
typedef ARRAY(HintChange) HintChanges;

typedef struct {
    size_t baseline, run;
    RunOutcome outcome;
    double percent; // by which the run takes longer; negative when it is faster, NAN if unknown
    ARRAY(Shift) shifts; // the largest first
    HintChanges gone, appeared;
} Comparison;
typedef ARRAY(Comparison) Comparisons;
