// Makes an outlined source file from an excerpt alone.
#pragma once

#include "ovannotate/read/excerpts.h"
#include "ovannotate/source/outline.h"

// The quoted lines that are one function's own, as indexes into the excerpt's.
typedef struct {
    const char *name;
    size_t first, last;
} Body;
typedef ARRAY(Body) Bodies;

// Gives `file` the quoted lines under their numbers, with "[...]" for each gap, and an outline in
// which each of `bodies` is a function. They are in order, and do not overlap.
void skeleton_build(Context *context, Tree *tree, SourceFile *file, const Excerpt *excerpt,
                    const Bodies *bodies);
