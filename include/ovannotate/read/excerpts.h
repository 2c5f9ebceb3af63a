// The lines of source that a MAQAO experiment quotes, as they were when it was made.
#pragma once

#include "ovannotate/base/context.h"

typedef struct {
    unsigned number;
    const char *text; // without its line end
} QuotedLine;

// All that is quoted of one file.
typedef struct {
    const char *path;        // on the machine of the run, without "." and ".."
    ARRAY(QuotedLine) lines; // at least one, in order, with gaps
} Excerpt;
typedef ARRAY(Excerpt *) Excerpts;

// The excerpts of the experiment that the report is part of, without the system's headers. Most
// reports have none.
Excerpts excerpts_read(Context *context, const char *report);
