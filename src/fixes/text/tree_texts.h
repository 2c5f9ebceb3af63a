// What a fix must know of headers, which the outlines of the hot files do not show.
#pragma once

#include "ovannotate/source/tree.h"

// Hands `visit` the text of each source file of the tree. The text is gone once it returns.
void visit_tree_texts(Arena *arena, const Tree *tree,
                      void (*visit)(Arena *arena, const char *text, void *found), void *found);
