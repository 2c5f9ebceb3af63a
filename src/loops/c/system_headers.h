// What libclang needs on a machine where the application cannot be built: the compiler's own
// headers such as stddef.h, stand-ins for mpi.h and omp.h, and a temporary folder to hold them.
#pragma once

#include "ovannotate/base/array.h"
#include "ovannotate/base/temporary.h"

typedef struct {
    TemporaryFolder folder;
    Strings flags; // for every parse
} ParserSetup;

ParserSetup setup_open(Arena *arena);
// The path for a new file in the folder, or NULL.
const char *setup_path(Arena *arena, ParserSetup *setup, const char *name);
// Writes a file in the folder, and returns its path or NULL.
const char *setup_write(Arena *arena, ParserSetup *setup, const char *name, const char *text);
