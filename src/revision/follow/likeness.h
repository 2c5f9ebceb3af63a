// How much two constructs resemble each other, whatever their layout.
#pragma once

#include "ovannotate/source/outline.h"

// Hashes in order, which may repeat.
typedef ARRAY(uint64_t) Bag;

typedef struct {
    const Construct *construct;
    uint64_t text;    // a hash of all its tokens but the comments
    Bag header, code; // pairs of adjacent tokens, in its header and in the whole
    Bag names;        // each identifier once, but for those of a loop's header
    Bag surroundings; // pairs of tokens just before and after it, comments too
} Traits;

Traits traits_of(Arena *arena, const Construct *construct);
// From 0, with nothing in common, to 1 for equal bags.
double bag_likeness(const Bag *a, const Bag *b);
// The share of the smaller bag that the other also has.
double bag_overlap(const Bag *a, const Bag *b);
