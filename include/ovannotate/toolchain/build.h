// What one compiler command line says: the compiler, and what the flags let it do.
//
// "GNU C17 13.1.0 -O2 -march=native" is gcc 13 at -O2 with a target, which keeps the order of sums.
#pragma once

#include "ovannotate/base/array.h"

typedef enum { COMPILER_UNKNOWN, COMPILER_GCC, COMPILER_CLANG, COMPILER_INTEL } Compiler;

typedef struct {
    Strings words;
    bool whole; // the words are complete: a flag that is not among them was not given
    Compiler compiler;
    long version;             // gcc's major version, or 0
    const char *optimization; // the last -O flag, or NULL
    const char *disabler;     // the flag that turns the vectorizer off, or NULL
    bool vectorizer_asked;    // -ftree-vectorize and its like
    bool cost_model_chosen;   // -fvect-cost-model
    bool has_target;          // -march or its like asks for more than the architecture's baseline
    bool is_arm;
    bool has_avx2_only;   // the target has 256-bit vectors, and certainly no AVX-512
    bool ignores_traps;   // floating-point operations may run where the source would skip them
    bool reorders_sums;   // floating-point arithmetic may be reassociated
    bool ignores_errno;   // math functions need not set errno
    bool has_vector_math; // a library of vector sin, exp and so on is in use
    bool links_whole;     // link-time optimization
    bool openmp;
    bool obeys_simd; // `omp simd` is not ignored
} Build;

// Splits a command as a shell would, without expanding anything.
Strings command_split(Arena *arena, const char *command);
// Where flags contradict each other, the last one wins.
Build build_from_words(Strings words, bool whole);
// From a report's "Compilation Options", which may be NULL or cut off.
Build build_from_report(Arena *arena, const char *options);
// "13.1.0" of "GNU C17 13.1.0 -O2". NULL when the description is NULL or has no whole version.
const char *compiler_version(Arena *arena, const char *description);
