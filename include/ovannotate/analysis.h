// The stages in their order, for both front ends.
#pragma once

#include "ovannotate/hotspots.h"

// NULL on failure. The result lives in the context's arena.
Hotspots *analysis_run(Context *context, const Options *options);
// The same on a tree that the caller opened. Files whose `content` is set are not read again.
Hotspots *analysis_run_on(Context *context, const Options *options, Tree *tree);
