// Prints a random nest as people might write it, with something for each kind of fix to work on.
//
// Each becomes a function NAME_(g, a, b, v, w, f, r, out), which C can call. g has n and m, and r
// is only read. data/compare.c runs them.
#pragma once

#include "../loops/nests.h"
#include "ovannotate/source/tree.h"

// What a file of such functions starts with.
const char *dressed_prelude(Language language);
const char *dressed_nest(Language language, const char *name, const Nest *nest, uint64_t *seed);
