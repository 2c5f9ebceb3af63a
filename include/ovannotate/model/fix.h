// A fix: the edits that carry out a hint's advice.
#pragma once

#include "ovannotate/model/iterations.h"
#include "ovannotate/source/outline.h"

// The change that a hint advises, in terms that the fixes stage can act on.
typedef enum {
    REMEDY_NONE,
    REMEDY_SWAP,           // `loop` changes places with the one around it
    REMEDY_PARALLEL,       // `loop` gets a directive
    REMEDY_REDUCTION,      // `loop` gets `simd` and a clause for each of its reductions
    REMEDY_LOCAL_BOUND,    // the bound of `loop` is copied to a local
    REMEDY_RECIPROCAL,     // the divisor of the division at `node` is taken out of `loop`
    REMEDY_WHOLE_EXPONENT, // the power at `node` gets an integer exponent
} RemedyKind;
typedef struct {
    RemedyKind kind;
    const Construct *loop;
    const struct Node *node; // see loops/syntax.h
} Remedy;
