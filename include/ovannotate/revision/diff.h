// --diff: the change between the merge base of a revision and the working tree.
#pragma once

#include "ovannotate/model/hotspots.h"

typedef struct Diff Diff;

// NULL on failure.
Diff *diff_read(Context *context, const char *revision, Tree *working);
// Hides the sites that the change does not touch, and tells the others where it does. It comes
// after selection and hints. False on failure.
bool diff_keep_touched(Diff *diff, Hotspots *hotspots);
// What a construct of the working tree was before the change. NULL when the change adds it.
const Construct *diff_predecessor(Diff *diff, const Construct *construct);
// The sources of the working tree that the change adds or edits.
const SourceFiles *diff_changed_files(const Diff *diff);
