// The rules, one in each rule_*.c.
#pragma once

#include "ovannotate/hints.h"

extern const Rule ratio_rule;

// MAQAO's analysis of the site's hottest binary loop, or NULL.
const Vectorization *measured_vectorization(const Hotspots *hotspots, const Site *site);
void ratio_check(Arena *arena, const Hotspots *hotspots, Site *site);
