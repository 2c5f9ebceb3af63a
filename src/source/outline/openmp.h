// The text of OpenMP directives, which is the same in all three languages.
#pragma once

#include "ovannotate/source/outline.h"

// What a directive applies to: nothing, as barrier; the next block, as parallel; or the next loop.
typedef enum { BINDS_NOTHING, BINDS_BLOCK, BINDS_LOOP } Binding;

typedef struct {
    const char *words, *clauses;
    Binding binds;
} Directive;

// Takes what follows "omp", on one line. Fortran's is in lower case, and needs no spaces.
Directive directive_parse(Arena *arena, const char *text, bool fortran);
// Copies the words, the clauses and the collapse count to the construct, unless an earlier pass
// did.
void directive_describe(Arena *arena, Construct *construct, const Directive *directive);
