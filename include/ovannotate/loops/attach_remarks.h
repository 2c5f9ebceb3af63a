// Reading --remarks, and finding the hot loop that each remark is about.
#pragma once

#include "ovannotate/loops/loops.h"
#include "ovannotate/toolchain/remarks.h"

// The remarks of each hot loop, by its index. NULL when a path cannot be read. A path may be a
// pipe, so it is read once for all the results that were analysed together.
Remarks *remarks_attach(Context *context, const Strings *paths, const Tree *tree, Loops *loops);
