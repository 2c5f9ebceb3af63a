// compile_commands.json.
#pragma once

#include "ovannotate/base/table.h"
#include "ovannotate/base/text.h"
#include "ovannotate/source/tree.h"
#include "ovannotate/toolchain/build.h"

typedef struct {
    const char *folder; // that relative paths in the words start from
    const char *file;
    const char *line; // the words as one string, in a database that has them so
    Strings words;
} Command;

typedef struct {
    ARRAY(Command) commands;
    Table chosen; // by source file
} Database;

// From -p, or else from a root or a build folder in it; empty when there is none. False when the
// one that -p names cannot be read.
bool database_open(Context *context, const BuildOptions *options, const Tree *tree,
                   Database *database);
// The file's own command or, for a header, that of the nearest file. NULL when there is none.
const Command *database_command(Arena *arena, Database *database, const SourceFile *file);
