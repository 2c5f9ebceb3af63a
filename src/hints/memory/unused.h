// Work that compilers leave out, because nothing uses its result.
#pragma once

#include "ovannotate/loops/facts.h"

// Whether the node is, or is part of, a statement of the facts' loop that only sets a variable to a
// value which is never used.
bool is_unused(const NestFacts *facts, const Node *node);
