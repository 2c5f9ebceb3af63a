// Taking hot loops out of a parsed file.
#pragma once

#include "ovannotate/loops/loops.h"

#include <clang-c/Index.h>

// Gives each loop its syntax, or the obstacle to it.
void extract_loops(Arena *arena, CXTranslationUnit unit, const SourceLoops *loops);
