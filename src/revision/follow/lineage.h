// What has become of an earlier revision's constructs in the working tree.
#pragma once

#include "git/snapshot.h"

#include "ovannotate/source/outline.h"

typedef struct Lineage Lineage;

Lineage *lineage_create(Context *context, const Snapshot *snapshot, Tree *working);
// NULL when the construct is gone. No two constructs have the same heir.
const Construct *lineage_heir(Lineage *lineage, const Construct *construct);
// Whether the heir differs in more than comments and layout.
bool lineage_edited(Lineage *lineage, const Construct *construct, const Construct *heir);
