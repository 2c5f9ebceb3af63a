// The stages in their order, for both front ends.
#pragma once

#include "ovannotate/driver/options.h"

// NULL on failure. The result lives in the context's arena. `tree` is NULL, or one that the caller
// opened to set the `content` of files that differ from the disk, such as an editor's buffers.
Hotspots *analysis_run(Context *context, const Options *options, Tree *tree);
// The same, but when no row could be placed, the failure comes with a result that lists the rows.
// Unless it is NULL, `other_runs` gets what --run would give for each run, but for the one that the
// result is of. It stays empty when the runs or their sites are too many.
Hotspots *analysis_try(Context *context, const Options *options, Tree *tree,
                       RunResults *other_runs);
