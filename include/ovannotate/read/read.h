// The read stage: reports in any layout become one profile. A report is what MAQAO says of one or
// more runs: a row for each function and loop, with its figures in each run.
#pragma once

#include "ovannotate/model/profile.h"

// Reads each path ("-" is standard input) as further runs of one profile. NULL on failure.
Profile *profile_read(Context *context, const Strings *paths);
