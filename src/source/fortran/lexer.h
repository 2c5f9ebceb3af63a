// Fortran's lines and tokens, in free and fixed form.
#pragma once

#include "outline/builder.h"

// A line with code on it, or with a part of an OpenMP directive.
typedef struct {
    uint32_t start;                  // of its sentinel, label or code
    uint32_t first_token, end_token; // its code, without label, continuation marks and comment
    uint32_t arm;
    uint32_t label; // 0 without one
    bool is_directive;
    bool continues_previous, continues_on_next; // the marks of fixed form, and of free form
    const char *included; // the file that an #include line names; such a line has no code
} Line;
typedef ARRAY(Line) Lines;

// Also fills in the outline's tokens, and tells the builder of the preprocessor lines.
Lines fortran_lines(Builder *builder);
