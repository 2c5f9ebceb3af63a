// Advice on imbalance.
#pragma once

#include "ovannotate/loops/loops.h"

// What to try, given how the site's source divides the work. `placement` is what to check outside
// the code, or NULL.
const char *worksharing_advice(Loops *loops, const Site *site, const char *placement);
