// Advice on imbalance.
#pragma once

#include "ovannotate/model/site.h"

// What to try, given how the site's source divides the work. `placement` is what to check outside
// the code, or NULL.
const char *worksharing_advice(Arena *arena, const Site *site, const char *placement);
