// From libclang's cursors to our own syntax.
#pragma once

#include "cursor.h"

#include "ovannotate/base/table.h"

typedef struct {
    CXFile file;
    unsigned offset;
    const char *text;
} ParseError;
typedef ARRAY(ParseError) ParseErrors;

// A loop statement, and what went wrong within it.
typedef struct LoweredLoop {
    CXCursor cursor;
    const Node *node;
    const struct LoweredLoop *outer;
    bool damaged, unsupported, uses_intrinsics;
} LoweredLoop;

typedef struct {
    Arena *arena;
    const ParseErrors *errors; // of the whole translation unit
    Table variables, callees;  // by declaration
    unsigned depth, call_depth;
    size_t node_count;
    bool damaged;     // the parser could not make sense of a part
    bool unsupported; // it could, but we cannot: assembly, a computed goto, a vast body
    bool uses_intrinsics;
    bool has_lambda;              // whose body is not lowered with the function
    ARRAY(LoweredLoop *) loops;   // the function's own, outer ones first
    const LoweredLoop *enclosing; // the innermost of those that is being lowered
} Lowering;

const Node *lower(Lowering *lowering, CXCursor cursor);
Variable *lower_variable(Lowering *lowering, CXCursor declaration);
// The first error in that part of a file, or NULL.
const ParseError *error_within(const ParseErrors *errors, const Excerpt *excerpt);
// Where a table keeps what belongs to that declaration.
void **declaration_slot(Arena *arena, Table *table, CXCursor declaration);

// What a call expression calls. Never NULL.
const Callee *lower_callee(Lowering *lowering, CXCursor call);
// Whether a value of that type keeps its elements side by side, as std::vector does.
bool is_contiguous_container(Arena *arena, CXType type);
