// Whether a loop's iterations can run in any order.
#pragma once

#include "ovannotate/base/array.h"

// What the source cannot prove, and the user may know.
enum {
    ASSUME_NO_OVERLAP = 1, // different pointers point into different arrays
    ASSUME_ROUNDING = 2,   // another order of rounding, or another last bit, is acceptable
    // In a flat index such as i * n + j, j stays within its row. Advice may name this condition,
    // but no verdict and no fix rests on it.
    ASSUME_WHOLE_ROWS = 4,
};
typedef unsigned Assumptions;
// "no-overlap" and "rounding", as far as they are in the set.
Strings assumption_names(Arena *arena, Assumptions assumptions);

typedef enum { ITERATIONS_UNKNOWN, ITERATIONS_INDEPENDENT, ITERATIONS_DEPENDENT } IterationVerdict;
// "unknown", "independent", "dependent".
const char *iteration_verdict_name(IterationVerdict verdict);

typedef struct {
    IterationVerdict verdict;
    const char *because;
    Assumptions assumes;
    // The variables that a directive on the loop would have to name.
    Strings privates, last_privates, reductions;
} Iterations;
