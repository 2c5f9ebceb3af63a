// A toolchain's state, for the files that answer from it.
#pragma once

#include "database.h"

struct Toolchain {
    Context *context;
    const BuildOptions *options;
    const Tree *tree;
    Strings given;   // the flags after --, unwrapped
    bool lost_given; // they name a file of flags that cannot be read
    Database database;
    bool searched;  // the tree has been searched for a database
    Table reported; // a row's options -> Build
};

// The file's entry in the database, or NULL.
const Command *toolchain_command(Toolchain *toolchain, const SourceFile *file);
