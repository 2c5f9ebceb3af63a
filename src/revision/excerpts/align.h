// Finds an excerpt's lines in a file. White space hardly counts, and the file must be loaded.
#pragma once

#include "ovannotate/read/excerpts.h"
#include "ovannotate/source/tree.h"

// Whether the file has each quoted line, under its number.
bool excerpt_agrees(const Excerpt *excerpt, const SourceFile *file);

typedef struct {
    size_t quoted; // an index into the excerpt's lines
    unsigned line; // in the file
} Anchor;
typedef ARRAY(Anchor) Anchors;

// The quoted lines that are still in the file, in the order of both.
Anchors excerpt_align(Arena *arena, const Excerpt *excerpt, const SourceFile *file);
