// The inside of a Tree, and what the files of source/ share about languages and loading.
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
    // Bit N of entry B is set if a macro's name starts with byte B and has N bytes, modulo 64.
    // Most identifiers fail this test, and need no look-up in `macros`.
    uint64_t macro_lengths[UINT8_MAX + 1];
};

// Lets `file` be found under a base name: its own, or that of a link to it. The name is not copied.
void tree_add_name(Arena *arena, Tree *tree, SourceFile *file, const char *base_name);

Language language_of_name(const char *path);
// Whether files of several languages have this extension, as with .h and .inc.
bool extension_is_ambiguous(const char *path);
// The language of a loaded file, where its bytes say more than its name.
Language language_of_content(const SourceFile *file);

// Gets a file's bytes without keeping them: those already loaded, or else a copy in `scratch`.
// False, without a warning, if source_load() would fail.
bool source_peek(Arena *scratch, const SourceFile *file, Bytes *content);
