// Which construct a line or a range of lines belongs to. Reports give lines, and no columns.
//
// Compilers often give a loop's instructions the line of its OpenMP directive, so everywhere in
// this header a directive's lines count as part of the loop that it binds.
#pragma once

#include "ovannotate/source/outline.h"

// How closely a range of lines matches one loop, from worst to best. The examples are for
//
//     2  double s = 0;
//     3  for (i = 0; i < n; i++) {
//     4      t = x[i];
//     5      s += t * t;
//     6  }
typedef enum {
    FIT_NONE,    // 2-2: neither end is in a loop
    FIT_ONE_END, // 2-5: a loop holds only one end; or no loop holds any, but a lambda holds both
    FIT_WITHIN,  // 4-5: a loop holds both ends
    FIT_START,   // 3-4: the range also starts on the loop's header
    FIT_WHOLE,   // 3-5: the range also reaches the loop's last statement
} Fit;

Fit range_fit(const SourceFile *file, unsigned first, unsigned last);
// The innermost loop, or function, that holds the line; NULL when there is none.
const Construct *loop_at(const SourceFile *file, unsigned line);
const Construct *function_at(const SourceFile *file, unsigned line);
// The innermost loop that holds both lines, or NULL.
const Construct *loop_holding(const SourceFile *file, unsigned first, unsigned last);
// The outlined directive that is written on this line, or NULL.
const Construct *region_opened_at(const SourceFile *file, unsigned line);
bool loop_holds_line(const Construct *loop, unsigned line);
// Whether the line is one of the loop's header or directives.
bool loop_starts_at(const Construct *loop, unsigned line);
// The first and last line of a loop's body, without braces or END statements: 4 and 5 above.
unsigned first_statement_line(const Construct *loop);
unsigned last_statement_line(const Construct *loop);
// False for a blank line, a comment, and a line outside the file.
bool line_has_code(const SourceFile *file, long line);
