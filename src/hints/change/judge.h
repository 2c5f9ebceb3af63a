// What the files that judge the change of --diff share.
#pragma once

#include "rules.h"

typedef struct {
    Context *context;
    Arena *arena;
    const HintOptions *options;
    Toolchain *toolchain;
    Diff *diff;
    Hotspots *hotspots;
} Judge;

// Gives each edited innermost loop the hints on its new source, and calls those addressed that only
// its earlier source has.
void judge_edited_loops(const Judge *judge);
