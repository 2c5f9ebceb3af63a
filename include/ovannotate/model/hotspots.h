// The result of an analysis: all sites, the rows without a place, and where the time went.
#pragma once

#include "ovannotate/base/text.h"
#include "ovannotate/model/comparison.h"
#include "ovannotate/model/names.h"

// A row that has no site.
typedef struct {
    const Row *row;
    UnplacedReason reason;
    const char *detail; // why, and the option that would settle it
    Strings candidates; // "path:line"
    bool shown;
} Unplaced;

// Where a run's CPU time went, in percent. The rest to 100 is not in the report.
typedef struct {
    double placed, openmp, mpi, libraries, unplaced;
} Accounting;

typedef struct {
    const Profile *profile;
    Tree *tree;
    Sites ranked; // the hotspots, in rank order
    Sites sites;  // all sites: each hotspot in rank order, followed by its loops, parents first
    ARRAY(Unplaced) unplaced; // in the report's order
    Accounting *accounting;   // one for each run
    size_t run;               // the run that totals are from: --run, else the largest or slowest
    bool run_chosen;          // by --run
    Hints hints;              // findings about the whole run, largest gain first
    Comparisons comparisons;  // in a comparison: each later run against the first
} Hotspots;
