// The three sources that toolchain.h lists.
#pragma once

#include "database.h"

struct Toolchain {
    Context *context;
    const BuildOptions *options;
    const Tree *tree;
    Database database;
    bool searched;  // the tree has been searched for a database
    Table reported; // a row's options -> Build
};

// The file's entry in the database, or NULL.
const Command *toolchain_command(Toolchain *toolchain, const SourceFile *file);
