// The profiled text of one report, as a front end keeps it from one analysis to the next.
#pragma once

#include "ovannotate/base/array.h"
#include "ovannotate/base/files.h"
#include "ovannotate/base/table.h"

typedef struct {
    const char *location;
    Bytes text; // `bytes` is NULL for a file that no row concerns: it is only known to have existed
    bool differs; // from the working file, at the last analysis
} KeptFile;

// All zeroes is an empty one, which the first analysis fills.
typedef struct {
    ARRAY(KeptFile *) files;
    Table by_location;
    bool grown; // an analysis added to it
} KeptSources;

// The file's entry, which is added if it is new.
KeptFile *kept_file(Arena *arena, KeptSources *kept, const char *location);
