// A source file as the parser gets it. Every byte keeps its offset.
#pragma once

#include "ovannotate/base/table.h"
#include "ovannotate/loops/loops.h"

// The file without the bodies that the loops do not need, and with the #if arms that hold the loops
// turned on: the profile shows that they were compiled. Not so in a file that is parsed within its
// includer, where the arm may be what keeps a second #include out.
const char *prepare_source(Arena *arena, const SourceFile *file, const SourceLoops *loops,
                           const Strings *pragma_macros);

// What in the loop depends on macros that we do not know, in words, or NULL.
const char *undecided_condition(Arena *arena, const Construct *loop, bool knows_macros,
                                const Table *variant_macros);
// Whether an #if arm outside the file's functions defines a name as float or double. What includes
// the file may then choose the arm.
bool chooses_real_type(const SourceFile *file);
