// Runs random nests, to learn what is really true of them for one n and m.
#pragma once

#include "nests.h"

// What the iterations of a nest's first loop did to each other.
typedef struct {
    bool elements_conflict;      // one wrote an array element that another read or wrote
    bool inherits[2];            // for s and t: one read a value that it had not assigned itself
    bool is_only_accumulated[2]; // nothing but += touched it
    bool is_assigned[2], last_iteration_assigns[2];
} Conflicts;
Conflicts nest_conflicts(const Nest *nest, int n, int m);

// A checksum of the arrays and of `out` after the run. Values are hashes of how they were made, so
// any other order of assignments shows. Only += may be reordered.
uint64_t nest_result(const Nest *nest, int n, int m);
// The nest with its first loop and the inner loop swapped, the other statements split off.
Nest nest_swapped(const Nest *nest);
// The nest with the outer `depth` levels of its two loops made one.
Nest nest_fused(const Nest *nest, unsigned depth);
