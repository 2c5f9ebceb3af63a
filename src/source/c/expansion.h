// Macro expansion, as far as an outline needs it.
#pragma once

#include "macros.h"

typedef struct {
    Arena *scratch;
    Macros *macros;
    size_t budget; // of pieces to make or scan, so that no macro takes more than linear time
    unsigned depth;
    Pieces spare;
} Expander;

Expander expander_create(Arena *scratch, const Tree *tree, const SourceFile *file, size_t tokens);
// Replaces, from `first` on, _Pragma and the macros that hide structure or a function's name.
void expand_structure(Expander *expander, Pieces *pieces, size_t first);
// Appends the directive whose text after "omp" this is, if it has a body.
void expand_directive(Expander *expander, Pieces *out, const char *text, Place place);
