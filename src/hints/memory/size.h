#pragma once

#include "work.h"

// Whether the loop is hot enough, and likely goes through enough data, to wait for memory.
bool seems_long(const Subject *subject, const Work *work);
// Whether a recording shows that the nest goes through more than the cache holds before it repeats.
bool sweeps_beyond_cache(const Subject *subject, const Work *work);
