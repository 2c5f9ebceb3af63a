// Finds and reads preprocessor lines, without expanding or including anything.
//
//     the line                      kind            name    text
//     #  ifndef GPU /* default */   LINE_IF                 !defined(GPU)
//     #else                         LINE_ELSE               NULL
//     #define AT(i) a[i]            LINE_DEFINE     AT      (i) a[i]
//     #include <mpi.h>              LINE_INCLUDE    mpi.h
//     #pragma omp for nowait        LINE_OPENMP             for nowait
#pragma once

#include "ovannotate/base/arena.h"

#include <stdbool.h>

typedef enum {
    LINE_OTHER,
    LINE_IF,   // also #ifdef and #ifndef
    LINE_ELSE, // also #elif and its like, which have a condition
    LINE_ENDIF,
    LINE_DEFINE,
    LINE_UNDEF,
    LINE_INCLUDE,          // of a name that is written out, and not given by a macro
    LINE_COMPUTED_INCLUDE, // its `name` is that of the macro that gives the file's
    LINE_OPENMP,
} PreprocessorKind;

typedef struct {
    PreprocessorKind kind;
    const char *name; // of the macro or the included file
    const char *text; // on one line, without comments
    bool quoted;      // #include "name", and not <name>
} PreprocessorLine;

// Reads the line whose '#' is at `*at`, with its continuation lines, and moves `*at` to its end.
PreprocessorLine preprocessor_read_line(Arena *arena, const char **at);

// A walk over C or C++ text that has no tokens. Start with `{text, text}`.
typedef struct {
    const char *start, *at;
    bool passed_statement; // the last step went over code with a ';'
} PreprocessorScan;

// Steps to the next preprocessor line outside comments and strings. False at the end of the text.
bool preprocessor_next_line(Arena *arena, PreprocessorScan *scan, PreprocessorLine *line);
