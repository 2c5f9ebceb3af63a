// What a report does not say about its runs, worked out from its rows.
#pragma once

#include "reading.h"

// Fills each run's unknown seconds, threads and processes, the rows' missing coverage or wall
// time, and the kind of a report with several runs.
void runs_complete(Reading *reading);
// Gives the runs of all reports names that are unique and short.
void runs_name(Arena *arena, Profile *profile);
