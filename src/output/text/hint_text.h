// Hints in words. A list gives each piece of advice once, and later refers back to it. It remembers
// what it gave in `printed`, a table that starts empty. `site` is NULL for the whole run.
#pragma once

#include "ovannotate/base/table.h"
#include "ovannotate/model/hotspots.h"

// NULL the first time that the hint's advice is met, which records it. Afterwards it is
// named in a few words: "as in #1: renumber the data".
const char *advice_reference(Arena *arena, Table *printed, const Site *site, const Hint *hint);
// The evidence, followed by the advice or by "; advice " and that reference.
const char *hint_text(Arena *arena, Table *printed, const Site *site, const Hint *hint);
// site_caveat(), or "inferred, as in #1" when the list has given the same evidence before.
const char *caveat_or_reference(Arena *arena, Table *printed, const Site *site);
// " in gcc" when the hint's figures are from one run of a comparison that its brief does not name.
const char *hint_run_text(Arena *arena, const Hint *hint);
// "could save 1.49 s", "3.60 s lost to scaling", or NULL without an estimate.
const char *gain_text(Arena *arena, const Hint *hint);
// "; could save 1.49 s (see #1, #4)", without the parts that the hint does not have.
const char *hint_suffix(Arena *arena, const Hint *hint);
// The first shown site that a finding about the whole run concerns, or NULL.
const Site *first_shown_site(const Hint *finding);

typedef struct {
    const Hint *hint;
    const Site *site; // NULL for the whole run
} Gain;
typedef ARRAY(Gain) Gains;
// The five largest gains among what is shown, largest first.
Gains largest_gains(Arena *arena, const Hotspots *hotspots);
