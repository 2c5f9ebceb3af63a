// Keeps each report's profiled text in the user's cache folder, so that it outlasts the server.
#pragma once

#include "ovannotate/base/context.h"
#include "ovannotate/revision/kept.h"

// Empty when nothing was kept, or the report has changed since.
KeptSources *store_read(Arena *arena, const char *report);
// Warns when it cannot.
void store_write(Context *context, const char *report, const KeptSources *kept);
