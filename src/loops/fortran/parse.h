// Reading hot Fortran loops, with no compiler and no build.
#pragma once

#include "ovannotate/loops/loops.h"

// Gives the Fortran loops their syntax and traps, or an obstacle.
void parse_fortran_loops(Context *context, Toolchain *toolchain, const Tree *tree,
                         const SourceLoops *loops);
