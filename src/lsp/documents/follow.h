// Where a construct of the profiled text stands in the edited one.
#pragma once

#include "line_diff.h"

typedef enum { FOLLOW_INTACT, FOLLOW_EDITED, FOLLOW_GONE } FollowState;

typedef struct {
    FollowState state;
    Extent old_code; // the construct in the old Buffer.code, from its header on
    size_t new_code; // where it starts in the new one, unless it is gone
} Followed;

// `construct` is in the old text, from the start of the header to the end of the body.
Followed follow_construct(const LineMap *line_map, Extent construct);
// A part of the construct that lay on one line, in the new text and again on one line. A part
// that was edited away gives the construct's header. The construct must not be gone.
Extent follow_part(const LineMap *line_map, const Followed *followed, Extent part);
// The line that an old one has become, edited or not, or NO_LINE. Both count from 0.
size_t follow_line(const LineMap *line_map, size_t old);
