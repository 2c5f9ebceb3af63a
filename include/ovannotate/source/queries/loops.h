// How loops nest, and what their headers say. All of it comes from the outline and its tokens, so
// it also works for Fortran, for outer loops and for code that does not compile, which the trace
// (loops/trace.h) does not cover.
#pragma once

#include "ovannotate/source/queries/tokens.h"

// The nearest loop around this one, or NULL.
const Construct *outer_loop(const Construct *loop);
// The loop that a directive such as `omp for` binds (applies to), or NULL.
const Construct *bound_loop(const Construct *directive);
// The OpenMP directive that binds the loop, or NULL.
const Construct *loop_directive(const Construct *loop);
// The outermost loop of the collapse(n) nest that the loop is part of; else the loop itself.
const Construct *collapsed_outermost(const Construct *loop);
// The innermost loop of the collapse(n) nest that starts with this loop; else the loop itself.
const Construct *collapsed_innermost(const Construct *loop);
// Whether `omp simd`, or a compiler's own pragma such as ivdep, asks to vectorize the loop.
bool loop_asks_simd(const Construct *loop);
// Whether that is only an ivdep, which rules out dependences but lets no sum be reordered.
bool loop_has_only_ivdep(const Construct *loop);
// Whether an arm of an #if starts within the loop.
bool loop_has_arms(const Construct *loop);
// The first name in the step of a C `for`, such as the `i` of `i++`; or NULL.
const Token *loop_counter(const Construct *loop);
// Why gcc or clang would reject the header of a counted C loop under an OpenMP directive.
typedef enum { HEADER_ACCEPTED, HEADER_HAS_REGISTER, HEADER_NOT_PLAIN } HeaderFault;
HeaderFault loop_header_fault(const Construct *loop);

// Whether `inner` may run a different number of times in each iteration of `outer`, because it is
// a while loop or its bounds use a variable that `outer` assigns. Within a loop over i:
//
//     for (j = 0; j < i; j++)                  true
//     for (j = row[i]; j < row[i + 1]; j++)    true
//     for (j = i; j < i + 3; j++)              false: both bounds move together
bool loop_length_varies(const Construct *outer, const Construct *inner);
// The condition of the C loop `inner`, when each iteration of `outer` runs it, and takes its bound
// from an array or a call. Otherwise `first` is NULL. Within a loop over i:
//
//     for (j = row[i]; j < row[i + 1]; j++)    j < row[i + 1]
//     n = count(i); for (j = 0; j < n; j++)    j < n
//     for (j = 0; j < i; j++)                  none: the bound changes, but is not looked up
Tokens loop_looked_up_condition(const Construct *outer, const Construct *inner);
