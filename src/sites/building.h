// The working state that this folder's files share.
#pragma once

#include "ovannotate/base/table.h"
#include "ovannotate/sites/sites.h"

// A row on its way into a site.
typedef struct SiteRow SiteRow;
struct SiteRow {
    Place place;
    SiteRow *parent; // the row of the binary loop around this one, where that is known
    Site *site;      // NULL for an unplaced row
};

// A function's row, and the rows of its loops.
typedef struct {
    SiteRow *head;
    struct {
        SiteRow *items;
        size_t count;
    } loops;
} RowGroup;

typedef struct {
    Context *context;
    Arena *arena;
    const Profile *profile;
    SiteRow *rows; // one for each of the profile's
    ARRAY(RowGroup) groups;
} Building;

// merge.c: gives each placed row its site, and lists the hotspots in `ranked`.
void merge_rows(Building *building, Hotspots *hotspots);
// totals.c: fills in all figures. False when `run` names no run.
bool add_totals(Building *building, Hotspots *hotspots, const char *run);
// thread_sums.c: in a sampled run, works out each site's times again, from those of its threads.
void sum_by_thread(Building *building, const Hotspots *hotspots, size_t run);
