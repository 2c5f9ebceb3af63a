// A binary's functions, and what its debug information says about each.
#pragma once

#include "ovannotate/base/table.h"
#include "ovannotate/symbols/binary.h"

// The lines of one file that a function has instructions from.
typedef struct {
    const char *base_name;
    unsigned lowest, highest;
    Table lines; // keyed by `unsigned`
} FileLines;

typedef struct {
    BinaryPlace place;    // `path` is NULL without debug information
    const char *producer; // the compiler's description of itself, or NULL
    const char *unit;     // the source file that the compiler was given, or NULL
    ARRAY(FileLines) files;
} CodeSource;

// A function symbol.
typedef struct {
    const char *symbol;
    uint64_t address, size;
    unsigned binding;         // STB_GLOBAL and its like
    bool shares_address;      // with another symbol
    const CodeSource *source; // NULL until code_source()
} Code;
typedef ARRAY(Code *) Codes;

struct Binary {
    const char *path;
    bool is_library;
    Codes codes; // by address; none when the binary is stripped
    struct DebugInfo *debug;
};

// Reads the debug information on first use. Never NULL.
const CodeSource *code_source(Arena *arena, const Binary *binary, Code *code);

// Finds symbols by the ways in which MAQAO spells them.
typedef struct {
    ARRAY(struct Spelling {
        const char *text;
        Code *code;
    }) spellings; // sorted
} Names;

Names names_index(Arena *arena, const Codes *codes);
// `name` is raw or demangled, and may be cut off or have a "#0x" address.
Codes names_find(Arena *arena, const Names *names, const char *name);
