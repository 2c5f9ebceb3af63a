// Taking hot loops out of a parsed file.
#pragma once

#include "ovannotate/loops/edited.h"

#include <clang-c/Index.h>

// Gives each loop its syntax, or the obstacle to it. `file` holds the loops. `macros` has the names
// that the tree's files define, and is NULL unless the parse had the build's own flags.
void extract_loops(Arena *arena, CXTranslationUnit unit, CXFile file, const SourceLoops *loops,
                   const Table *macros);
// Sets the result of parsing an edited file.
void extract_errors(Arena *arena, CXTranslationUnit unit, CXFile file, const SourceLoops *loops,
                    EditedFile *edited);
