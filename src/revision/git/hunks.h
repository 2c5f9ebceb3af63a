// The changed lines of one file.
#pragma once

#include "changes.h"

// Lines of the working tree's file. A pure deletion has a count of 0, and lies before `first`.
typedef struct {
    unsigned first, count;
    bool ends_in_pragma; // the last line that it removes or adds is a compiler directive
} Hunk;
typedef ARRAY(Hunk) Hunks;

// In the file's order. False on failure.
bool hunks_read(Context *context, const Change *change, Hunks *hunks);
