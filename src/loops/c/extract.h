// Taking hot loops out of a parsed file.
#pragma once

#include "ovannotate/loops/edited.h"

#include <clang-c/Index.h>

// Gives each loop its syntax, or the obstacle to it. `file` holds the loops. `is_as_built` says
// that the parse had the build's own command and macros.
void extract_loops(Arena *arena, CXTranslationUnit unit, CXFile file, const SourceLoops *loops,
                   bool is_as_built);
// Sets the result of parsing an edited file.
void extract_errors(Arena *arena, CXTranslationUnit unit, CXFile file, const SourceLoops *loops,
                    EditedFile *edited);
