// Which lines of an edited text are still those of the text that was profiled.
#pragma once

#include "buffer.h"

#include "ovannotate/revision/text_pair.h"

#include <stdint.h>

#define NO_LINE SIZE_MAX

// The pairs of lines. They never cross.
typedef struct {
    const Buffer *old, *new;
    size_t *new_line; // for each old line: the new one that it is, or NO_LINE
    size_t *old_line; // and the other way round
    TextPair *texts;  // finds the constructs whose header has no pair; set by the document
} LineMap;

// Lines of both texts that lie between the same two pairs.
typedef struct {
    Extent old, new;
} Gap;

// `known` has, for each new line, the old line that it is certain to be, or NO_LINE. All other
// pairs are of equal lines.
LineMap map_lines(Arena *arena, const Buffer *old, const Buffer *new, const size_t *known);
// The gap around an old line that has no equal.
Gap line_map_gap(const LineMap *line_map, size_t old_line);
// False for blank lines and lone braces, which say nothing about where they belong.
bool line_has_word(const Buffer *buffer, size_t line);
