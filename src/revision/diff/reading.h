// What is known about the change of --diff. All but the list of files is worked out on first use.
#pragma once

#include "follow/lineage.h"
#include "git/hunks.h"

#include "ovannotate/revision/diff.h"

struct Diff {
    Context *context;
    Tree *working;
    Changes changes;
    Snapshot *base;
    Lineage *lineage;
    Table earlier_files; // from a file of the working tree to the base's
    Table predecessors;  // from a construct of the working tree to the base's
    Table paired_files;  // the base's files whose constructs are in `predecessors`
    Table hunks;         // by file
    Table hotspots;      // from a construct to the hotspot that stands there
    Table views;         // by file; see indirect.c
    Table scans;         // by file; see indirect.c
    bool failed;         // git could not give some file's hunks
};

// Empty for an unchanged file, and on failure, which sets `failed`.
const Hunks *diff_hunks(Diff *diff, const SourceFile *file);
// The file before the change, or NULL when the change adds it.
SourceFile *diff_earlier_file(const Diff *diff, const SourceFile *file);
// The changed macro or inlined function that the site uses, as "the macro SCHEDULE"; else NULL.
const char *diff_indirect_cause(Diff *diff, const Site *site);
// False for a line of a parallel region inside the site. That region is a hotspot of its own, so a
// change to it does not touch the function around it.
bool diff_is_own_line(const Diff *diff, const Site *site, unsigned line);
