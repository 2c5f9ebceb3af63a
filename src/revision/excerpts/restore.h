// Makes a whole text from an excerpt, with what it lacks taken from the file as it is now.
#pragma once

#include "ovannotate/read/excerpts.h"
#include "ovannotate/source/tree.h"

// Where a line of the report stands in the restored text, if it has moved like the quoted line
// above it, or like the one below. Both are 0 for a quoted line that has no place in the text.
typedef struct {
    unsigned as_above, as_below;
    bool certain; // then both are equal
} RestoredLine;

typedef struct Restored {
    Bytes text;
    ARRAY(RestoredLine) lines; // by the report's numbers, from 1
    ARRAY(unsigned) numbers;   // the report's number for each line of the text; 0 when unknown
} Restored;

// `file` must be outlined.
const Restored *excerpt_restore(Arena *arena, const Excerpt *excerpt, const SourceFile *file);
RestoredLine restored_line(const Restored *restored, unsigned number);
