// The facts about the loops of a source that a test writes.
#pragma once

#include "support.h"

#include "ovannotate/loops/loops.h"

typedef struct {
    Loops *loops;
    const Hotspots *hotspots;
} Analysed;

// Writes the source and a made-up report that names those functions, and parses their loops.
Analysed analyse_functions(const char *path, const char *source, const Strings *functions);
// The loop that is the function's child number `child`; the function is counted in that list.
const Construct *loop_in_function(const Analysed *analysed, size_t function, size_t child);
