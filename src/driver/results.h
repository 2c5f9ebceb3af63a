// From placed rows to results: the one that was asked for, and for the page one for each other run.
#pragma once

#include "placing.h"

// The sites, ranked by `run` or else as by default, and a first choice of those to show. NULL when
// there is no run of that name.
Hotspots *result_start(Context *context, const Options *options, const Profile *profile,
                       const Placed *placed, const char *run);
// The same for each run that would give another result than `asked`. None if that is too much work.
RunResults results_of_other_runs(Context *context, const Options *options, const Placed *placed,
                                 const Hotspots *asked);
// Adds callers, hints and fixes, and makes the last choice of what is shown. Warnings are about the
// first result alone. False on failure.
bool results_finish(Context *context, const Options *options, Toolchain *toolchain,
                    const RunResults *results);
