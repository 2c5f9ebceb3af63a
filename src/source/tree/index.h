// What the files of this stage know about a tree.
#pragma once

#include "ovannotate/base/table.h"
#include "ovannotate/source/tree.h"

enum { NAME_BUCKETS = 1 << 15 };

struct Tree {
    TreeOptions options;
    SourceFiles files;
    // By the hash of a base name. Filling a Table would take longer than the walk itself.
    struct Namesakes *namesakes[NAME_BUCKETS];
    Table headers; // SourceFile pointer -> Header, for the files scanned so far
    Table macros;  // name -> MacroDefinition, from those that a file includes
    // By a name's first byte, a bit for its length: most names need no look-up.
    uint64_t macro_lengths[UINT8_MAX + 1];
};

// Lets `file` be found under a base name, its own or that of a link to it. Keeps the name.
void tree_add_name(Arena *arena, Tree *tree, SourceFile *file, const char *base_name);

Language language_of_name(const char *path);
// Whether files of several languages go by this name, as with .h and .inc.
bool language_is_open(const char *path);
// The language of a loaded file, where its bytes say more than its name.
Language language_of_content(const SourceFile *file);

// The file's bytes if it has them, else a copy in `scratch`. False if it would not load.
bool source_peek(Arena *scratch, const SourceFile *file, Bytes *content);
