// Reading --remarks, and finding the hot loop that each remark is about.
#pragma once

#include "ovannotate/loops/loops.h"
#include "ovannotate/toolchain/remarks.h"

// The remarks of each loop, by its index. NULL when a path cannot be read.
Remarks *remarks_attach(Context *context, const Strings *paths, const Tree *tree,
                        const HotLoops *loops);
