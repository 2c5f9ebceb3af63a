// Parsing hot loops with libclang, in a tree that need not build.
#pragma once

#include "ovannotate/loops/hot_loop.h"
#include "ovannotate/toolchain/database.h"

// Gives the loops that want it their syntax, and warns once about each kind of obstacle.
void parse_loops(Context *context, const BuildOptions *options, const Tree *tree,
                 Database *database, const HotLoops *loops);
