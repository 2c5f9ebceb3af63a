// The commits that a run may have been made from.
#pragma once

#include "ovannotate/base/array.h"

#include <time.h>

typedef struct {
    const char *name; // "HEAD", or a short hash
    // Whether it was checked out here when the run ended, or is now. Any other is a mere guess.
    bool checked_out;
} Commit;
typedef ARRAY(Commit) Commits;

// Adds at most three commits of the repository, the likeliest first, unless they are listed.
void commits_around(Arena *arena, const char *repository, time_t run, Commits *commits);
