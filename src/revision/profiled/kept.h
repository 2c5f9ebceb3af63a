// What the search for the profiled text asks of a kept copy. `kept` may be NULL.
#pragma once

#include "evidence.h"

#include "ovannotate/revision/revision.h"

// NULL unless the file's text was kept.
KeptFile *kept_text(const KeptSources *kept, const char *location);
// Whether the file has appeared since the copy was made.
bool kept_lacks(const KeptSources *kept, const SourceFile *now);
// Whether the text was kept, and its file is no longer on disk.
bool kept_is_missing(const KeptFile *file);
// From each working file that is a missing one under another path, to its KeptFile.
Table kept_renames(Context *context, const KeptSources *kept, const Tree *working);
// Adds what the snapshot has of the report's files.
void kept_add(Context *context, KeptSources *kept, const Snapshot *snapshot,
              const Evidence *evidence);
