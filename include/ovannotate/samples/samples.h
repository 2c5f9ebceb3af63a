// The samples stage: the samples of perf's recordings become rows, each with its place. It does for
// them what a MAQAO report and the locate stage do together.
#pragma once

#include "ovannotate/model/place.h"

typedef struct {
    const Strings *binaries; // --binary
    const Tree *profiled;    // the sources of --profiled-at, or NULL
} SampleOptions;

// Appends the rows of the sampled runs to the profile, and completes those runs. `*places` has one
// for each row, before and after. False on failure.
bool samples_place(Context *context, const SampleOptions *options, Profile *profile, Tree *tree,
                   Place **places);

// Copies the source files that have samples to the user's cache, under their binary's build id. The
// recording can then be placed after they were edited.
void samples_keep_sources(Context *context, const Profile *profile);
