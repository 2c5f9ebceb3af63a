// Taking hot loops out of a parsed file.
#pragma once

#include "ovannotate/loops/edited.h"

#include <clang-c/Index.h>

// Gives each loop its syntax, or the obstacle to it. `file` holds the loops.
void extract_loops(Arena *arena, CXTranslationUnit unit, CXFile file, const SourceLoops *loops);
// Sets the result of parsing an edited file.
void extract_errors(Arena *arena, CXTranslationUnit unit, CXFile file, const SourceLoops *loops,
                    EditedFile *edited);
