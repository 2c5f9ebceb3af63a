// Pairs constructs of an earlier revision with those of the working tree, one to one.
#pragma once

#include "likeness.h"

#include "ovannotate/base/table.h"

// Start one with `Pairing pairing = {.arena = arena};`.
typedef struct {
    Arena *arena;
    Table partners; // from either construct of a pair to the other
    Table traits;   // by construct
} Pairing;

// How alike two constructs must be to be paired.
typedef enum {
    DEMAND_NOTHING,
    DEMAND_SAME_PLACE,  // after the same neighbour, with some of the same names
    DEMAND_RESEMBLANCE, // most of the same names and code
    DEMAND_NEAR_EQUALITY,
} Demand;

// NULL while it has none.
const Construct *pairing_partner(const Pairing *pairing, const Construct *construct);
// Makes them partners, unless either has one already.
void pairing_join(Pairing *pairing, const Construct *then, const Construct *now);
// Whether they are equal but for comments and layout.
bool pairing_same_code(Pairing *pairing, const Construct *then, const Construct *now);

// Pairs those that have no partner yet, the most alike first, wherever they stand.
void pair_by_likeness(Pairing *pairing, const Constructs *then, const Constructs *now,
                      Demand demand);
// Pairs those that resemble each other. Their order tells copies of one loop apart.
void pair_in_order(Pairing *pairing, const Constructs *then, const Constructs *now);
