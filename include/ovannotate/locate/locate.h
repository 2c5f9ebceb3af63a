// The locate stage: finds the construct in the source that each row stands for.
#pragma once

#include "ovannotate/model/place.h"
#include "ovannotate/toolchain/toolchain.h"

typedef struct {
    Strings maps;     // --map, each ROW=FILE:LINE
    Strings binaries; // --binary
} LocateOptions;

// Returns one place for each row, in the profile's order. NULL when --map or --binary is wrong.
Place *locate_rows(Context *context, const LocateOptions *options, Toolchain *toolchain,
                   const Profile *profile, Tree *tree);
