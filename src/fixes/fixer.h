// What the fixes of one run share, and the function that makes each kind.
#pragma once

#include "ovannotate/source/queries/calls.h"
#include "text/draft.h"

typedef struct {
    Context *context;
    Loops *loops;
    const Hotspots *hotspots;
    // Each is filled on first use.
    struct Threadprivates *threadprivates;
    CallGraph *calls;
    Constructs regions; // of the files that have hotspots
} Fixer;

// Each proves that its change is safe, and writes it into the draft. False when it is not proved.
bool fix_swap(Fixer *fixer, Draft *draft, const Remedy *remedy);
bool fix_parallel(Fixer *fixer, Draft *draft, const Remedy *remedy);
bool fix_reduction(Fixer *fixer, Draft *draft, const Remedy *remedy);
bool fix_local_bound(Fixer *fixer, Draft *draft, const Remedy *remedy);
bool fix_reciprocal(Fixer *fixer, Draft *draft, const Remedy *remedy);
bool fix_whole_exponent(Fixer *fixer, Draft *draft, const Remedy *remedy);
