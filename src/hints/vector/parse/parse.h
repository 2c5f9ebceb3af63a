// Parsing hot loops with libclang, in a tree that need not build.
#pragma once

#include "../hot_loop.h"
#include "database.h"

// Gives the loops that want it their syntax, and warns once about each kind of obstacle.
void parse_loops(Context *context, const Options *options, const Tree *tree, Database *database,
                 const HotLoops *loops);
