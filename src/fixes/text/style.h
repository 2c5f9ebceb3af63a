// How a file is laid out, learnt from its loops and directives, so that new lines look like its
// own.
#pragma once

#include "spans.h"

typedef enum { BRACE_ON_HEADER, BRACE_BELOW, BRACE_INDENTED, BRACE_STYLES } BraceStyle;

typedef struct {
    const char *line_end;
    unsigned step; // the columns of one level of indentation
    BraceStyle braces;

    bool has_directives;
    const char *sentinel;    // "#pragma omp", "!$OMP"; NULL without directives
    bool indents_directives; // else they start in column 1
    bool ends_directives;    // Fortran's loop directives have their optional END line
    bool packs_clauses;      // `reduction(+:a,b)`, and not `reduction(+ : a, b)`
    const Branch *guard;     // an #if arm with only a directive in it, if most have one
} Style;

Style style_of(Arena *arena, const SourceFile *file);
