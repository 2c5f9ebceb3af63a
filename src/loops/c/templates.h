// Stand-ins for the headers that a build generates from templates in the tree.
#pragma once

#include "ovannotate/source/tree.h"

// The tree's template for a header, as config.h.in is for config.h, or NULL.
SourceFile *template_of_header(Arena *arena, const Tree *tree, const SourceFile *from,
                               const char *name);
// The header that the template gives when no option is on and no value is known.
const char *template_fill(Arena *arena, Bytes template);
