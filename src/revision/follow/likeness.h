// How much two constructs resemble each other, whatever their layout.
#pragma once

#include "ovannotate/source/outline.h"

// Hashes, which may repeat. Those in Traits are sorted.
typedef ARRAY(uint64_t) Hashes;

// What a construct is compared by.
typedef struct {
    const Construct *construct;
    uint64_t text;       // a hash of all its tokens but the comments
    Hashes header, code; // pairs of adjacent tokens, in its header and in the whole
    Hashes names;        // each identifier once, but for those of a loop's header
    Hashes surroundings; // pairs of tokens just before and after it, comments too
} Traits;

Traits traits_of(Arena *arena, const Construct *construct);
// From 0, with nothing in common, to 1 for equal lists.
double hashes_likeness(const Hashes *a, const Hashes *b);
// The share of the shorter list that the other also has.
double hashes_overlap(const Hashes *a, const Hashes *b);
