// How the working tree differs from a git revision, staged or not.
#pragma once

#include "ovannotate/base/table.h"
#include "ovannotate/base/text.h"
#include "ovannotate/source/tree.h"

typedef struct {
    const char *repository; // its root; all three paths are absolute
    const char *old_path;   // NULL for an added file
    const char *new_path;   // NULL for a deleted one
    const char *blob;       // the old content's object name
    SourceFile *now;        // in the working tree, or NULL when no --src holds it
    bool offline;           // see Baseline
} Change;

typedef struct {
    ARRAY(Change *) all; // it may list a file whose time changed, and not its content
    Table by_file;       // keyed by `now`
} Changes;

typedef struct {
    const char *flag, *revision;
    bool from_merge_base; // compare with where HEAD forked from the revision, as reviews do
    bool offline;         // a partial clone must not fetch what it lacks
} Baseline;

// Covers the repository of each --src, and their submodules. False on failure.
bool changes_read(Context *context, const Tree *tree, Baseline baseline, Changes *changes);
// NULL for an unchanged file, or one that git ignores.
Change *change_of(const Changes *changes, const SourceFile *file);
