// What a function or another construct contains.
#pragma once

#include "ovannotate/source/outline.h"

// The constructs of that kind within `scope`, in source order. A nested function or lambda is
// listed, but not searched.
Constructs constructs_within(Arena *arena, const Construct *scope, ConstructKind kind);
// Whether it contains a loop at any depth, also within a lambda.
bool construct_has_loops(const Construct *construct);
bool construct_has_if_constexpr(const Construct *construct);
// Whether the function's first mention of the name declares a number or a pointer. True for
// `int n` and `double *x`; false for `double x[8]`, `Grid grid`, and a global.
bool function_declares_scalar(const Construct *function, const char *name);
