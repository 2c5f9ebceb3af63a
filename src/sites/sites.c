// Runs the steps of the sites stage: group the rows, merge them into sites, and add up the figures.
#include "building.h"

static void group_rows(Building *building, const Place *places)
{
    size_t count = building->profile->rows.count;
    building->rows = ARENA_NEW_ARRAY(building->arena, SiteRow, count);
    for (size_t i = 0; i < count; i++) {
        SiteRow *row = &building->rows[i];
        row->place = places[i];
        if (places[i].row->kind == ROW_FUNCTION)
            ARRAY_PUSH(building->arena, &building->groups, (RowGroup){row, {row + 1, 0}});
        else if (building->groups.items)
            building->groups.items[building->groups.count - 1].loops.count++;
    }
}

static void list_unplaced(const Building *building, Hotspots *hotspots)
{
    for (size_t i = 0; i < building->profile->rows.count; i++) {
        const Place *place = &building->rows[i].place;
        if (!building->rows[i].site)
            ARRAY_PUSH(building->arena, &hotspots->unplaced,
                       (Unplaced){place->row, place->reason, place->refusal, place->candidates});
    }
}

Hotspots *sites_build(Context *context, const Profile *profile, Tree *tree, const Place *places,
                      const char *run)
{
    Building building = {context, context->arena, profile};
    Hotspots *hotspots = ARENA_NEW(context->arena, Hotspots);
    *hotspots = (Hotspots){.profile = profile, .tree = tree};
    group_rows(&building, places);
    merge_rows(&building, hotspots);
    list_unplaced(&building, hotspots);
    return add_totals(&building, hotspots, run) ? hotspots : NULL;
}
