// --profiled-at places the report on the revision that was profiled, and then carries each site to
// the working tree.
#pragma once

#include "ovannotate/model/hotspots.h"

// The sources as they were at an earlier revision.
typedef struct Snapshot Snapshot;
// --profiled-at. NULL on failure.
Snapshot *snapshot_read(Context *context, const char *revision, const Tree *working);
Tree *snapshot_tree(const Snapshot *snapshot);
// Moves sites that were placed on the snapshot to where their code stands in `working`. Those whose
// code was deleted become unplaced rows. Rank again afterwards.
void revision_carry_sites(Context *context, Snapshot *snapshot, Hotspots *hotspots, Tree *working);

// The file's path from the root of the repository that holds its --src, with links resolved, as
// review services want it. Outside a repository, its path from the current folder. Runs no git.
const char *revision_repository_path(Context *context, const SourceFile *file);
