// The sites stage: placed rows are merged into sites, added up, ranked and selected.
#pragma once

#include "ovannotate/model/hotspots.h"

typedef enum { SORT_TIME, SORT_COVERAGE, SORT_GAIN } SortOrder;

// Which sites are shown.
typedef struct {
    size_t top;         // 0: no limit
    double min_percent; // of the run, as in Site.share
    bool all;           // whatever its share; `top` still holds
} Selection;

// `places` has one entry for each row. `run` is the name of the run to rank by, or NULL. The
// result is NULL when there is no run of that name.
Hotspots *sites_build(Context *context, const Profile *profile, Tree *tree, const Place *places,
                      const char *run);
// Sorts the hotspots, sets each site's `rank` and `id`, and rebuilds `sites`. SORT_GAIN needs the
// hints.
void hotspots_rank(Context *context, Hotspots *hotspots, SortOrder order);
// Sets `shown` on ranked sites and on unplaced rows, which `top` does not limit. This is the first
// cut, before the hints: --diff and --sort gain hide more afterwards.
void hotspots_select(const Selection *selection, Hotspots *hotspots);
// Sets `is_library_time` and `callers` on the shown unplaced rows. `lines_moved` says that the
// source may have been edited since the run, so that a call chain's line proves nothing.
void hotspots_find_callers(Context *context, Hotspots *hotspots, bool lines_moved);
// Whether the row counts as OpenMP time in that run, as idle threads wait in libc's functions, such
// as sched_yield.
bool is_idle_openmp_time(const Hotspots *hotspots, const Unplaced *unplaced, size_t run);
// Hides all but the first `top` of the shown hotspots; 0 keeps all.
void hotspots_keep_top(Hotspots *hotspots, size_t top);
