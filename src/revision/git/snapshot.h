// The sources of an earlier revision, as a tree. Only the files that differ are read from git.
#pragma once

#include "changes.h"

#include "ovannotate/revision/revision.h"

struct Snapshot {
    const char *revision;
    Tree *tree;
    Table successors; // from a file of `tree` to the working tree's; deleted files have none
    SourceFiles changed_then, changed_now; // the files that differ, on either side
};

// The sources before those changes. NULL on failure.
Snapshot *snapshot_before(Context *context, const Changes *changes, const char *revision,
                          const Tree *working);
void snapshot_set_successor(Arena *arena, Snapshot *snapshot, const SourceFile *then,
                            SourceFile *now);
// What a file of the snapshot became in the working tree, or NULL when it was deleted.
SourceFile *snapshot_successor(const Snapshot *snapshot, const SourceFile *file);
