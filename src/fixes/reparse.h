// The last check of a C or C++ fix: its edited nest is parsed again.
#pragma once

#include "ovannotate/loops/loops.h"

// The fixes after which their nest has an error, as the keys of a table.
Table find_broken_fixes(Context *context, Toolchain *toolchain, const Tree *tree,
                        const Loops *loops, const Fixes *fixes);
