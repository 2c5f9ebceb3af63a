// Decodes a row's name, whichever compiler made it. Compilers outline an OpenMP region: they move
// its body to a function of its own, with a name that they make up. "sim::relax(int) [clone
// ._omp_fn.1]" gives the name "relax", the scope "sim", the parameter "int", OUTLINED_GCC and the
// number 1.
#pragma once

#include "ovannotate/base/array.h"

#include <stdint.h>

typedef enum {
    OUTLINED_NO,
    OUTLINED_GCC,        // f._omp_fn.N: `number` counts the outlined constructs
    OUTLINED_CLANG,      // .omp_outlined..N and f.omp_outlined.N: `number` grows through the file
    OUTLINED_AT_LINE,    // L_f_123__par_region0_2_0: `number` is the directive's line
    OUTLINED_UNNUMBERED, // f.extracted, f_.DIR.OMP.PARALLEL.2: the number is no ordinal
} Outlining;

typedef struct {
    const char *name;  // of the source function, unqualified; NULL when the symbol has none
    const char *scope; // "sim::Grid" without template arguments, a Fortran module, or ""
    const char *plain; // the symbol without clone suffixes, which a C function may be named
    Strings parameters;
    bool has_parameters; // a C++ signature
    bool cut_off;        // MAQAO cut the name short, so any suffix is missing
    bool is_const;
    bool is_template;
    bool in_lambda;     // the code of a lambda inside that function
    long lambda_number; // the N of {lambda()#N}, else 0
    bool fortran;       // only a Fortran compiler spells it so
    bool is_program;
    Outlining outlining;
    bool is_task;
    unsigned depth;     // of a clang region inside others of its function; 0 for an outermost one
    bool is_debug_body; // clang's ..._debug__ body of a region, which has a number of its own
    long number;        // -1 without one
    uint64_t address;   // from "#0x...", else 0
} Symbol;

Symbol symbol_decode(Arena *arena, const char *text);
// The C++ signature for a mangled name, and any other text unchanged.
const char *symbol_demangle(Arena *arena, const char *text);
