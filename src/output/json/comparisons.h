// The verdicts of a comparison, as JSON.
#pragma once

#include "ovannotate/base/json.h"
#include "ovannotate/model/hotspots.h"

// Sets the document's `comparisons`, if the profile is one.
void add_comparisons(Arena *arena, const Hotspots *hotspots, json_object *root);
