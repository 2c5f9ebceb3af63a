// Where a construct of the profiled text stands in the edited one.
#pragma once

#include "line_diff.h"

typedef enum { MARK_INTACT, MARK_EDITED, MARK_GONE } MarkState;

typedef struct {
    MarkState state;
    Extent old_code; // the construct in the old Buffer.code, from its header on
    size_t new_code; // where it starts in the new one, unless it is gone
} Mark;

// `construct` is in the old text, from the start of the header to the end of the body.
Mark follow_construct(const Alignment *alignment, Extent construct);
// A part of the construct that lay on one line, in the new text and again on one line. A part
// that was edited away gives the construct's header. The mark must not be gone.
Extent follow_part(const Alignment *alignment, const Mark *mark, Extent part);
