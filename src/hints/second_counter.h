#pragma once

#include "ovannotate/loops/facts.h"

// Whether the carried index or pointer is only a second counter, as in `out += width`.
bool steps_evenly(const NestFacts *facts, const Scalar *scalar);
