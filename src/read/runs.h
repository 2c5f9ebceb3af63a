// What a report does not say about its runs, worked out from its rows.
#pragma once

#include "reading.h"

// Fills each run's unknown seconds, threads and processes, the rows' missing coverage, and
// the kind of a report with several runs.
void runs_complete(Reading *reading);
// Gives all runs names that are unique and short. The runs of each input end at its `run_ends`.
void runs_name(Arena *arena, Profile *profile, const Strings *inputs, const size_t *run_ends);
