// Runs the steps that turn rows into sites. Each step only takes rows that are still open.
#include "placing.h"

#include <string.h>

static void start_units(Placing *placing)
{
    const Rows *rows = &placing->profile->rows;
    placing->placements = ARENA_NEW_ARRAY(placing->arena, Placement, rows->count);
    for (size_t i = 0; i < rows->count; i++) {
        const Row *row = rows->items[i];
        Placement *placement = &placing->placements[i];
        *placement = (Placement){.row = row,
                                 .first = row->first_line ? row->first_line : row->last_line,
                                 .last = row->last_line};
        if (row->kind == ROW_FUNCTION)
            ARRAY_PUSH(placing->arena, &placing->units,
                       (Unit){.head = placement,
                              .loops = {placement + 1, 0},
                              .symbol = symbol_decode(placing->arena, row->full_name)});
        else if (placing->units.items)
            placing->units.items[placing->units.count - 1].loops.count++;
    }
}

static void place_rows(Placing *placing)
{
    find_definitions(placing);
    choose_files(placing);
    choose_functions(placing);
    follow_edits(placing);
    ARRAY_EACH (unit, &placing->units) {
        place_loops(placing, unit);
        place_head(placing, unit);
    }
    infer_from_other_runs(placing);
    settle_open_heads(placing);
    refuse_unproven_libraries(placing);
    refuse_lone_main(placing);
    ARRAY_EACH (unit, &placing->units)
        place_loops_by_region(placing, unit);
    list_library_calls(placing);
}

static void list_unplaced(const Placing *placing, Hotspots *hotspots)
{
    for (size_t i = 0; i < placing->profile->rows.count; i++) {
        const Placement *placement = &placing->placements[i];
        if (!placement->site)
            ARRAY_PUSH(placing->arena, &hotspots->unplaced,
                       (Unplaced){placement->row, placement->reason, placement->refusal,
                                  placement->candidates, false});
    }
}

static void fail_without_places(const Placing *placing, const Hotspots *hotspots)
{
    const Unplaced *hottest = NULL;
    ARRAY_EACH (unplaced, &hotspots->unplaced)
        if (unplaced->reason > UNPLACED_LIBRARY && unplaced->row->kind == ROW_FUNCTION &&
            (!hottest || row_weight(placing->profile, unplaced->row) >
                             row_weight(placing->profile, hottest->row)))
            hottest = unplaced;
    const char *roots = join_strings(placing->arena, &placing->options->roots, ", ");
    const char *report = placing->profile->reports.items[hottest ? hottest->row->report : 0].path;
    if (!hottest) {
        context_fail(placing->context, report, 0,
                     "no row is the application's own: all are in runtimes, or in libraries whose "
                     "sources are not under --src %s",
                     roots);
        return;
    }
    const char *name = one_line(placing->arena, hottest->row->name, strlen(hottest->row->name), 60);
    const char *candidates =
        hottest->candidates.count
            ? arena_printf(placing->arena, " (candidates: %s)",
                           join_strings(placing->arena, &hottest->candidates, ", "))
            : "";
    context_fail(placing->context, report, hottest->row->line,
                 "no row could be placed under --src %s; for the hottest, %s: %s%s", roots, name,
                 hottest->detail, candidates);
}

Hotspots *hotspots_locate(Context *context, const Options *options, const Profile *profile,
                          Tree *tree)
{
    Placing placing = {.context = context,
                       .arena = context->arena,
                       .options = options,
                       .profile = profile,
                       .tree = tree};
    Hotspots *hotspots = ARENA_NEW(context->arena, Hotspots);
    *hotspots = (Hotspots){.profile = profile, .tree = tree};
    start_units(&placing);
    refuse_foreign_rows(&placing);
    if (!pin_rows(&placing))
        return NULL;
    place_rows(&placing);
    build_sites(&placing, hotspots);
    list_unplaced(&placing, hotspots);
    if (!add_totals(&placing, hotspots))
        return NULL;
    if (!hotspots->ranked.count) {
        fail_without_places(&placing, hotspots);
        return NULL;
    }
    hotspots_rank(context, hotspots, options->sort);
    return hotspots;
}
