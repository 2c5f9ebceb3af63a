// What an outline says about a report's lines.
#pragma once

#include "ovannotate/source/outline.h"

typedef enum {
    FIT_NONE,
    FIT_ONE_END, // a loop holds one end, or a lambda both
    FIT_WITHIN,  // a loop holds both ends
    FIT_START,   // and the range starts on its header
    FIT_WHOLE,   // and ends on its last statement
} Fit;
Fit range_fit(const SourceFile *file, unsigned first, unsigned last);
// The innermost loop at a line; a directive's line belongs to the loop that it binds.
const Construct *loop_at(const SourceFile *file, unsigned line);
// The innermost loop that holds both lines, or NULL.
const Construct *loop_holding(const SourceFile *file, unsigned first, unsigned last);
// The lines of a loop's first and last code, without its header, braces or END DO.
unsigned first_statement_line(const Construct *loop);
unsigned last_statement_line(const Construct *loop);
const Construct *function_at(const SourceFile *file, unsigned line);
const Construct *outer_loop(const Construct *loop);
bool loop_holds_line(const Construct *loop, unsigned line);
bool loop_starts_at(const Construct *loop, unsigned line);
// The outermost loop of its collapse(n) nest; else the loop itself.
const Construct *collapsed_loop(const Construct *loop);
// The loop that a directive binds, or NULL.
const Construct *bound_loop(const Construct *directive);
// The nearest outlined directive at or around a construct, within its function or lambda.
const Construct *outlined_around(const Construct *construct);
// Those of a kind within `scope`, in source order, without any in nested functions and lambdas.
Constructs constructs_within(Arena *arena, const Construct *scope, ConstructKind kind);
Constructs outlined_within(Arena *arena, const Construct *scope);
Bytes token_text(const SourceFile *file, size_t index);
// Fortran ignores case.
bool token_is(const SourceFile *file, size_t index, const char *text);

bool token_is_code(const Token *token);
// Whether the token is one of the words in `list`.
bool token_in(const SourceFile *file, const Token *token, const char *list);

// The innermost loop of a collapsed nest, or else the construct itself.
const Construct *collapsed_innermost(const Construct *loop);
// The OpenMP directive that binds the loop, or NULL.
const Construct *loop_directive(const Construct *loop);
bool construct_has_loops(const Construct *construct);
// Whether `omp simd`, or a compiler's own pragma, asks for the loop to be vectorized.
bool loop_asks_simd(const Construct *loop);
// The variable that the step of a `for` changes, or NULL.
const Token *loop_counter(const Construct *loop);
bool token_same(const SourceFile *file, const Token *a, const Token *b);
// Whether a part of the loop stands under an #if of its own.
bool loop_has_arms(const Construct *loop);
