// Which names are arrays, as far as one file tells, and so which assignments are loops.
#pragma once

#include "statement.h"

// A program unit's names. The outermost holds those of the file's modules.
typedef struct Variables Variables;
struct Variables {
    Table shapes; // name, or '%' and a component's name -> Shape
    Variables *host;
    bool imports; // by USE or INCLUDE
};

typedef enum { SHAPE_SCALAR, SHAPE_UNKNOWN, SHAPE_ARRAY } Shape;

// False if the statement declares nothing.
bool variables_declare(Arena *scratch, Variables *variables, const Statement *statement,
                       bool components);
Shape variable_shape(const Variables *variables, const char *name, size_t length);
bool variables_include_imports(const Variables *variables);
// SHAPE_ARRAY when the assignment works on arrays, and so is a loop once compiled.
Shape assignment_shape(const Variables *variables, const Statement *statement, const char *text);
