// The sources of an earlier revision, as a tree. Only the files that differ are read from git.
#pragma once

#include "changes.h"

typedef struct {
    Tree *tree;
    Table successors; // from a file of `tree` to the working tree's; deleted files have none
    SourceFiles changed_then, changed_now; // the files that differ, on either side
} Snapshot;

// False on failure.
bool snapshot_read(Context *context, const Options *options, const Tree *working,
                   Snapshot *snapshot);
SourceFile *snapshot_successor(const Snapshot *snapshot, const SourceFile *file);
