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
    const char *real_parameter;   // of the template that is being lowered, or NULL
} Lowering;

const Node *lower(Lowering *lowering, CXCursor cursor);
Variable *lower_variable(Lowering *lowering, CXCursor declaration);
// The first error in that part of a file, or NULL.
const ParseError *error_within(const ParseErrors *errors, const Excerpt *excerpt);
// Where a table keeps what belongs to that declaration.
void **declaration_slot(Arena *arena, Table *table, CXCursor declaration);

// What a call expression calls. Never NULL.
const Callee *lower_callee(Lowering *lowering, CXCursor call);
// A function of the math library that gives a real; NULL for any other name.
const Callee *lower_math_callee(Arena *arena, const char *name);
// A function template with a real for that parameter; NULL unless it can be inlined.
const Callee *lower_template_callee(Lowering *lowering, CXCursor function, const char *parameter);
// Whether a value of that type keeps its elements side by side, as std::vector does.
bool is_contiguous_container(Arena *arena, CXType type);

// real_parameter.c
// The template parameter that this function's body treats as a floating-point type, or NULL.
const char *find_real_parameter(Arena *arena, CXCursor body);
bool is_real_parameter(const Lowering *lowering, CXType type);
// Gives an operator or a `?:` on such numbers its type.
void infer_real_type(Node *node);
// The operator, math function or helper that an unresolved call on such numbers is; else the call.
const Node *resolve_real_call(Lowering *lowering, CXCursor cursor, Node *call);
