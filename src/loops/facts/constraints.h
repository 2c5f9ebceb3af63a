// Systems of linear constraints on the counters of two iterations, and a test for their solutions.
#pragma once

#include "ovannotate/loops/value.h"

enum { MOST_UNKNOWNS = 40, MOST_CONSTRAINTS = 96 };

// The sum of factors[i] times unknown i, plus `constant`, is zero or is at least zero.
typedef struct {
    long factors[MOST_UNKNOWNS], constant;
    bool is_equation;
} Constraint;

// All zeroes is a system without constraints. To take constraints back, lower `count`.
typedef struct {
    // A product of atoms is one unknown. One that varies has a value in each of the two iterations.
    struct Unknown {
        Atom atoms[MOST_DEGREE];
        unsigned iteration;
    } unknowns[MOST_UNKNOWNS];
    size_t unknown_count;
    Constraint constraints[MOST_CONSTRAINTS];
    size_t count;
} System;

// Adds `first + second >= 0`, or `== 0`, where each value is taken in its own iteration. What does
// not fit is left out, which can only let more solutions through.
void system_add(System *system, Value first, Value second, bool is_equation);
// False only when no integers satisfy it.
bool system_may_hold(const System *system);
