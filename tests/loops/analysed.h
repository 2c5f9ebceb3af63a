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

// The verdict, then what it assumes, then each scalar that is not private: "s:sum".
const char *facts_text(const NestFacts *facts);

typedef struct {
    const char *body;
    const char *facts; // what is to be said of it
} Example;
// Fails with all the examples whose function is described otherwise.
void check_described(const Analysed *analysed, const Example *examples, size_t count,
                     const char *(*describe)(const Analysed *, size_t));
