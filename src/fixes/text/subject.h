// A loop that a fix is about to edit: its facts, its header, and the lines that belong to it.
//
//     #ifdef _OPENMP               first_line
//     #pragma omp for              directive
//     #endif
//     for (i = 0; i < n; i++)      header
//         a[i] = 0;                last_line
#pragma once

#include "header.h"
#include "ovannotate/loops/loops.h"
#include "pragmas.h"

typedef struct {
    const SourceFile *file;
    const Construct *loop;
    const SourceLoop *source;
    const NestFacts *facts;
    Header header;
    const Construct *directive; // the OpenMP directive that applies to it, or NULL
    bool has_vector_pragma;     // such as `#pragma GCC ivdep`
    unsigned first_line, last_line;
    // In C, the token after which it is the only statement, as the `)` of `if (x)`; else NULL.
    const Token *sole_after;
    Pragmas inside;
} Subject;

// False when the loop has no facts, shares its lines with other code, or has lines before it or in
// it whose meaning we do not know. Inside it, only pragmas that ask for vectorization may stand.
bool subject_read(Arena *arena, Loops *loops, const Construct *loop, Subject *subject);
// Whether it is a Fortran loop whose last statement also ends the loop around it.
bool subject_shares_end(const Subject *subject);
