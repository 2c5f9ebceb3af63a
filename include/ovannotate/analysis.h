// The stages in their order, for both front ends.
#pragma once

#include "ovannotate/hotspots.h"

// NULL on failure. The result lives in the context's arena.
Hotspots *analysis_run(Context *context, const Options *options);
