// The macros that one file sees, its own and its headers'. Where #if gives a name several
// definitions, the one that shows the most structure to a CPU build stands for all.
#pragma once

#include "headers.h"
#include "pieces.h"

enum { MOST_MACRO_DEPTH = 64 };

typedef struct {
    Pieces parameters, body;
    bool takes_arguments, variadic;
    bool structural; // it brings a pragma, a loop, a brace or a lambda
    bool plain;      // its definitions agree, apart from empty ones
    bool expanding;
} Macro;

typedef struct Macros Macros;

Macros *macros_create(Arena *scratch, const Tree *tree, const SourceFile *file);
// Follows the file's own #define and #undef lines.
void macros_read_line(Macros *macros, const PreprocessorLine *line, uint32_t arm);
Macro *macros_find(Macros *macros, const Piece *name);
