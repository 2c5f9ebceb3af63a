// compile_commands.json: the command that compiled each file, as CMake, Meson or Bear write it.
#pragma once

#include "ovannotate/base/text.h"
#include "ovannotate/toolchain/toolchain.h"

typedef struct {
    const char *folder; // where relative paths in the words start from
    const char *file;
    const char *line; // the words as one string, in a database that has them so
    Strings words;
    bool is_unwrapped;
    bool lost_flags; // it names a file of flags that cannot be read
} Command;

typedef struct {
    ARRAY(Command) commands;
    Table chosen; // SourceFile pointer -> the choice of its command
} Database;

// Reads the file at `given`, or the database in that folder. False, with an error, when it cannot.
bool database_read(Context *context, const char *given, Database *database);
// Reads the database of each --src folder that has one. A broken one gets a warning.
void database_search(Context *context, const Tree *tree, Database *database);
// The file's own command or, for a header, that of the nearest file. NULL when there is none.
const Command *database_command(Arena *arena, Database *database, const SourceFile *file);
// Whether that command is the file's own, and the file is compiled only once.
bool database_is_sole_command(Arena *arena, Database *database, const SourceFile *file);
