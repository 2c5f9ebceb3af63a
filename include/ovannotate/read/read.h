// The read stage: reports in any layout become one profile.
#pragma once

#include "ovannotate/model/profile.h"

// Reads each path ("-" is standard input) as further runs of one profile. NULL on failure.
Profile *profile_read(Context *context, const Strings *paths);
