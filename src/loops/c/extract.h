// Taking hot loops out of a parsed file.
#pragma once

#include "ovannotate/loops/edited.h"

#include <clang-c/Index.h>

// Gives each loop its syntax, or the obstacle to it.
void extract_loops(Arena *arena, CXTranslationUnit unit, const SourceLoops *loops);
// Sets the result of parsing an edited file.
void extract_errors(Arena *arena, CXTranslationUnit unit, EditedFile *edited);
