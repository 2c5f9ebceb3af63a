// Parsing hot loops with libclang, in a tree that need not build.
#pragma once

#include "ovannotate/loops/loops.h"

// Gives the C and C++ loops their syntax, and warns once about each kind of obstacle.
void parse_c_loops(Context *context, Toolchain *toolchain, const Tree *tree,
                   const SourceLoops *loops);
