// The fixes stage: turns the remedy of a hint into edits, where it can prove that they keep the
// program's results. A hint whose remedy is not proved keeps its advice, and gets no fix.
#pragma once

#include "ovannotate/loops/loops.h"

// Sets `fix` on the hints of the shown sites.
void fixes_add(Context *context, Toolchain *toolchain, Loops *loops, const Hotspots *hotspots);
// The same for any hints whose remedies name loops of `loops`.
void fixes_add_to(Context *context, Toolchain *toolchain, Loops *loops, const Hotspots *hotspots,
                  const Hints *hints);
