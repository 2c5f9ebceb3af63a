// The flags that a file is parsed with.
#pragma once

#include "ovannotate/toolchain/database.h"

#include "ovannotate/toolchain/build.h"

typedef struct {
    Strings words;
    Strings include_folders;
    bool knows_macros; // the words have all of the build's -D flags
} ParseFlags;

// Only what bears on the meaning of the source is kept, so that no flag can write a file, load a
// plugin or be unknown to libclang. `command` and `given` (the flags after --) come before what the
// report shows. `command` may be NULL.
ParseFlags parse_flags(Arena *arena, Language language, const Command *command,
                       const Strings *given, const Build *reported);
