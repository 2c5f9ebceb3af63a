// What a file offers to those that include it. Headers far outnumber the files that are outlined,
// so only their preprocessor lines are read, once for the whole tree.
#pragma once

#include "tree/index.h"

typedef struct Header Header;
struct Header {
    const SourceFile *file;
    ARRAY(const Header *) includes;
    bool is_included;      // only then are its definitions kept for other files
    const char *directive; // after "omp", of a #pragma that it leaves to the including file's code
};

typedef struct MacroDefinition MacroDefinition;
struct MacroDefinition {
    const char *text; // what follows the name
    const SourceFile *file;
    uint32_t arm, number; // its #if arm, and its place among the file's definitions
    const MacroDefinition *next;
};

// NULL for a file that headers_scan() has not reached.
const Header *header_of(const Tree *tree, const SourceFile *file);
// False for most names that no scanned file defines.
bool may_be_macro(const Tree *tree, const char *name, size_t length);
