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
