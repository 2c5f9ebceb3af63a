// Fixes in words, for the formats that people read.
#pragma once

#include "ovannotate/model/hotspots.h"

// The label of a hint's fix, safe to print.
const char *fix_words(Arena *arena, const Fix *fix);
// In the order of their sites. A fix that several hints share comes once.
Fixes shown_fixes(Arena *arena, const Hotspots *hotspots);
// The options that print the fixes of the shown hints, in a sentence. NULL when there are none.
const char *fixes_offer(Arena *arena, const Hotspots *hotspots);
// A fenced `diff` block for an item of a Markdown list, after the fix's label.
const char *fix_in_markdown(Arena *arena, const Fix *fix);
// The lines that the fix is about, without the indentation that they share.
typedef struct {
    const char *before, *after;
} FixExcerpt;
FixExcerpt fix_excerpt(Arena *arena, const Fix *fix);
