// What sites and reasons are called, the same in every message and format.
#pragma once

#include "ovannotate/model/site.h"

// "parallel region in relax", "function main", "inner loop".
const char *site_title(Arena *arena, const Site *site);
const char *site_kind_name(SiteKind kind);
// "runtime", "library", "not-found", "ambiguous", "nameless", "no-lines", "changed", "gone".
const char *unplaced_reason_name(UnplacedReason reason);
