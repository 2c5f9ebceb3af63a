// Finds a construct's successor: what it has become in the working tree, after any edits.
#pragma once

#include "snapshot.h"

#include "ovannotate/source/outline.h"

typedef struct Lineage Lineage;

Lineage *lineage_create(Context *context, const Snapshot *snapshot, Tree *working);
// NULL when the construct is gone. No two constructs have the same successor.
const Construct *lineage_successor(Lineage *lineage, const Construct *construct);
// The same, but it also finds a construct that was pasted into any other function of its file.
const Construct *lineage_successor_in_file(Lineage *lineage, const Construct *construct);
// Whether the successor differs in more than comments and layout.
bool lineage_edited(Lineage *lineage, const Construct *construct, const Construct *successor);
