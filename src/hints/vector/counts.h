#pragma once

#include "ovannotate/loops/loops.h"

// The most iterations of a loop that vectors and layouts gain nothing on.
enum { SHORT_LOOP = 8 };

// Whether an expression in that loop's header is likely to be at most about that.
bool counts_few(const SourceLoop *source, const Node *count);
// Whether the counter is named as those over directions, channels and the like are.
bool is_named_as_component(const Variable *counter);
