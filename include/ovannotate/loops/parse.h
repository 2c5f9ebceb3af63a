// Parsing hot loops with libclang, in a tree that need not build.
#pragma once

#include "ovannotate/loops/hot_loop.h"
#include "ovannotate/toolchain/toolchain.h"

// Gives the loops that want it their syntax, and warns once about each kind of obstacle.
void parse_loops(Context *context, Toolchain *toolchain, const Tree *tree, const HotLoops *loops);
