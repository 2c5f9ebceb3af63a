// The vector-* rules: why a hot loop may not use the processor's vector units, and what to try.
#pragma once

#include "ovannotate/hints/hints.h"

extern const Rule *const vector_rules[];
extern const size_t vector_rule_count;

// Adds hints to the shown sites, and findings to the run. False when --remarks names
// something that cannot be read.
bool vector_hints_add(Context *context, const HintOptions *options, Toolchain *toolchain,
                      Hotspots *hotspots);
