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

static Place place_of(const Placement *placement, SiteKind kind, bool shared)
{
    return (Place){placement->row,
                   placement->construct,
                   kind,
                   placement->inferred,
                   shared,
                   placement->evidence,
                   placement->candidates,
                   placement->reason,
                   placement->refusal};
}

Place *locate_rows(Context *context, const LocateOptions *options, const BuildOptions *build,
                   const Profile *profile, Tree *tree)
{
    Placing placing = {context, context->arena, options, build, profile, tree};
    start_units(&placing);
    refuse_foreign_rows(&placing);
    if (!pin_rows(&placing))
        return NULL;
    place_rows(&placing);
    Place *places = ARENA_NEW_ARRAY(context->arena, Place, profile->rows.count);
    ARRAY_EACH (unit, &placing.units) {
        places[unit->head->row->index] = place_of(unit->head, unit->kind, unit->shared);
        ARRAY_EACH (loop, &unit->loops)
            places[loop->row->index] = place_of(loop, SITE_LOOP, false);
    }
    return places;
}
