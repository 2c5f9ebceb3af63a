// What a compiler's command line says about vectorization.
#pragma once

#include "ovannotate/base/array.h"

// What the user says about the build.
typedef struct {
    const char *folder; // -p, or NULL
    Strings flags;      // those after --
} BuildOptions;

typedef enum { COMPILER_UNKNOWN, COMPILER_GCC, COMPILER_CLANG, COMPILER_INTEL } Compiler;

typedef struct {
    Strings words;
    bool whole; // a flag that is not among the words was not given
    Compiler compiler;
    long version;             // gcc's major version, or 0
    const char *optimization; // the last -O flag, or NULL
    const char *disabler;     // the flag that turns the vectorizer off, or NULL
    bool vectorizer_asked;    // -ftree-vectorize and its like
    bool cost_model_chosen;
    bool has_target; // beyond the architecture's baseline
    bool is_arm;
    bool reorders_sums; // floating-point arithmetic may be reassociated
    bool ignores_errno;
    bool has_vector_math; // a library of vector sin, exp and so on is in use
    bool links_whole;     // link-time optimization
} Build;

// Splits a command as a shell would, without expanding anything.
Strings command_split(Arena *arena, const char *command);
Build build_from_words(Strings words, bool whole);
// From a report's "Compilation Options", which may be NULL or cut off.
Build build_from_report(Arena *arena, const char *options);
