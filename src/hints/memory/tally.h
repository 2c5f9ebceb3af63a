// Counts one iteration's operations as they are written. Short inner loops count as unrolled.
#pragma once

#include "ovannotate/loops/facts.h"

typedef struct {
    double operations, divisions, math_calls, integer_operations;
    bool has_conditions; // some iterations have fewer
} Tally;

Tally tally_iteration(const NestFacts *facts, const NestLoop *loop);
// 0 unless compilers unroll the loop whole.
double unrolled_rounds(const NestFacts *facts, const NestLoop *loop);
