// Which C and C++ source files bring a file in by #include.
#pragma once

#include "ovannotate/base/table.h"
#include "ovannotate/source/tree.h"

typedef struct {
    bool is_read;
    Table lines; // the #include lines of the tree, by the base name that they give
} IncludeIndex;

// The source files that include the file, directly or not, and that nothing includes. No #if is
// evaluated. `index` starts as {0}, and the first call reads the whole tree into it.
SourceFiles tree_including_sources(Arena *arena, const Tree *tree, IncludeIndex *index,
                                   SourceFile *file);
