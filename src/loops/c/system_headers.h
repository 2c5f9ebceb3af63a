// What libclang needs around it on a machine where the application cannot be built.
#pragma once

#include "ovannotate/base/array.h"

typedef struct {
    const char *folder; // private and temporary; NULL when none could be made
    Strings flags;      // for every parse
    Strings files;      // in the folder
} Toolchain;

Toolchain toolchain_open(Arena *arena);
// The path for a new file in the folder, or NULL.
const char *toolchain_path(Arena *arena, Toolchain *toolchain, const char *name);
// Writes a file in the folder, and returns its path or NULL.
const char *toolchain_write(Arena *arena, Toolchain *toolchain, const char *name, const char *text);
// Removes the folder.
void toolchain_close(Toolchain *toolchain);
