// Comments that leave the compiled code as it is.
#pragma once

#include "ovannotate/base/text.h"
#include "ovannotate/source/tree.h"

typedef struct {
    const SourceFile *file;
    const char *line_end; // the file's own
    bool preprocessed;    // Fortran that goes through cpp, which does not know its comments
    const char *block_open, *line_open, *block_close;
    size_t width; // of a block's lines
} CommentStyle;

CommentStyle comment_style(const SourceFile *file);
// ASCII on one line that cannot end a comment, start one or mean anything to a preprocessor.
const char *comment_safe(Arena *arena, const CommentStyle *style, const char *text);
// Where a comment can go on the line of the construct at `start`, as near to its end as possible.
// False when it has no such place.
bool comment_place(const CommentStyle *style, Position start, size_t *offset);
