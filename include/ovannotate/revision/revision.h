// Sources that changed. A report is placed on the text that was profiled, and each place is then
// carried to the working tree.
#pragma once

#include "ovannotate/model/hotspots.h"
#include "ovannotate/revision/kept.h"

// The sources as they were at an earlier time.
typedef struct Snapshot Snapshot;
// --profiled-at. NULL on failure.
Snapshot *snapshot_read(Context *context, const char *revision, const Tree *working);
// Looks for the text that one report was made from. `places` are those on the working tree. `kept`
// may be NULL; otherwise it is used, and what is found is added to it. The result is NULL when the
// working tree is that text, for all that can be told.
Snapshot *snapshot_find(Context *context, const Profile *profile, size_t report,
                        const Place *places, KeptSources *kept, Tree *working);
Tree *snapshot_tree(const Snapshot *snapshot);
// Whether rows can be placed on either. Both may be NULL.
bool snapshots_equal(const Snapshot *a, const Snapshot *b);

// Some of a profile's rows, to be placed on a snapshot.
typedef struct {
    Profile profile; // with copies of the rows, whose lines are those of the snapshot's text
    Rows originals;  // one for each copy
    enum LineCertainty { LINES_KNOWN, LINES_GUESSED, LINES_LOST } * lines; // one for each copy
} SnapshotRows;
// Takes the rows of the reports for which `wanted` is set. `snapshot` may be NULL.
SnapshotRows snapshot_rows(Context *context, const Snapshot *snapshot, const Profile *profile,
                           const bool *wanted);
// Moves `places`, one for each of `rows`, from the snapshot to where their code stands in
// `working`. Rows whose code was deleted become unplaced. Returns for each whether its code
// differs.
const bool *snapshot_carry(Context *context, const Snapshot *snapshot, const SnapshotRows *rows,
                           Place *places, Tree *working);

// For when the sources are not at hand: a tree of what the experiments quote of them, with the
// `places` of the rows that are in it. NULL, with `places` untouched, when none is.
Tree *revision_place_on_excerpts(Context *context, const Profile *profile, Place *places);

// The file's path from the root of the repository that holds its --src, with links resolved, as
// review services want it. Outside a repository, its path from the current folder. Runs no git.
const char *revision_repository_path(Context *context, const SourceFile *file);
