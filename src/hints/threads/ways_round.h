#pragma once

#include "ovannotate/loops/loops.h"

// Fewer iterations than this do not keep a team busy.
enum { LEAST_ITERATIONS = 16 };

// Whether the loops inside the facts' own take the reference over a whole stretch of its array.
bool sweeps(const NestFacts *facts, const Reference *reference);
// Completes "the iterations ..." with what orders them, and the way round it.
const char *order_text(Arena *arena, const Construct *loop, const NestFacts *facts);
