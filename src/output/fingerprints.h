// Fingerprints, by which a review service recognizes the same site in a later run.
#pragma once

#include "ovannotate/base/table.h"
#include "ovannotate/output/output.h"

// FNV-1a. Fingerprints and the output folder's marker file hold it, so it can never change.
uint64_t checksum(Bytes content);
// 16 hex digits made from `identity`. `taken` counts the uses of each identity, so that a second
// use gives another fingerprint.
const char *fingerprint_take(Arena *arena, Table *taken, const char *identity);
// A different fingerprint for each shown site, indexed by its id. They rest on the source's text,
// and not on times, ranks or line numbers.
const char **site_fingerprints(const Output *output);
// revision_repository_path(), with the answers cached in `known`.
const char *repository_path(Context *context, Table *known, const SourceFile *file);
