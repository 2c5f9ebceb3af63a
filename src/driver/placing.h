// Places a profile's rows on the working tree, by way of the text that was profiled.
#pragma once

#include "ovannotate/driver/options.h"

typedef struct {
    Place *places; // one for each row
    bool *edited;  // for each row, whether its code changed since the run
    Tree *tree;    // that they lie in: the working tree, or else one made of excerpts
} Placed;

// It also adds the rows that the samples of recordings give. False on failure.
bool place_profile(Context *context, const Options *options, Toolchain *toolchain, Profile *profile,
                   Tree *working, Placed *placed);
// Sets `edited` on the sites whose figures are of code that has changed.
void mark_edited_sites(const Placed *placed, Hotspots *hotspots);
