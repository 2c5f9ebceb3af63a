// Merges placed rows into sites: one for each construct, nested as the source is.
#include "placing.h"

#include <string.h>

typedef struct {
    Placing *placing;
    Arena *arena;
    Table hotspots; // by construct, kind and instance
    Table loops;    // by hotspot and construct
    Table sharers;  // the units at each shared construct
} Building;

static Site *new_site(Building *building, SiteKind kind, const Placement *placement)
{
    size_t run_count = building->placing->profile->runs.count;
    Site *site = ARENA_NEW(building->arena, Site);
    *site = (Site){.kind = kind,
                   .inferred = placement->inferred,
                   .evidence = placement->evidence,
                   .candidates = placement->candidates};
    site_move(building->arena, site, placement->construct);
    site->figures = ARENA_NEW_ARRAY(building->arena, Figures, run_count);
    site->own = ARENA_NEW_ARRAY(building->arena, Figures, run_count);
    for (size_t run = 0; run < run_count; run++)
        site->figures[run] = site->own[run] = figures_absent();
    return site;
}

static void add_row(Building *building, Site *site, Placement *placement)
{
    ARRAY_PUSH(building->arena, &site->rows, (Row *)placement->row);
    placement->site = site;
    if (site->inferred && !placement->inferred) {
        site->inferred = false;
        site->evidence = placement->evidence;
        site->candidates = placement->candidates;
    }
}

static Units *sharers_of(Building *building, const Unit *unit)
{
    return TABLE_ENTRY(building->arena, &building->sharers, Units, &unit->head->construct,
                       sizeof unit->head->construct);
}

// What tells a row from the others that one run has at the same construct, or NULL.
static const char *instance_of(Building *building, const Unit *unit)
{
    const Row *row = unit->head->row;
    ARRAY_EACH (other, unit->shared ? sharers_of(building, unit) : &(Units){0}) {
        if (*other == unit || !share_a_run(building->placing->profile, row, (*other)->head->row))
            continue;
        bool distinct = !ends_with(row->name, "...") || !row->line;
        return distinct ? row->full_name
                        : arena_printf(building->arena, "on line %u of the report", row->line);
    }
    return NULL;
}

static Site *hotspot_of(Building *building, Unit *unit, Sites *hotspots)
{
    const char *instance = instance_of(building, unit);
    const char *key = arena_printf(building->arena, "%p %d %s", (const void *)unit->head->construct,
                                   unit->kind, instance ? instance : "");
    Site **site = (Site **)table_slot_string(building->arena, &building->hotspots, key);
    if (instance && !unit->head->inferred) {
        unit->head->inferred = true;
        unit->head->evidence = arena_printf(
            building->arena,
            "%s; several kernels share this template, and their lines do not say which this is",
            unit->head->evidence);
    }
    if (!*site) {
        *site = new_site(building, unit->kind, unit->head);
        (*site)->instance = instance;
        ARRAY_PUSH(building->arena, hotspots, *site);
    }
    add_row(building, *site, unit->head);
    return *site;
}

static Site **loop_slot(Building *building, const Site *hotspot, const Construct *construct)
{
    const void *key[] = {hotspot, construct};
    return (Site **)table_slot(building->arena, &building->loops, key, sizeof key);
}

// Text keeps the tree's order and not its depth. The row after a parent is its child; any other
// belongs to the nearest earlier parent whose source holds it.
static void link_binary_parents(Placing *placing, const Unit *unit)
{
    ARRAY_EACH (loop, &unit->loops) {
        Placement *previous = loop > unit->loops.items ? loop - 1 : NULL;
        if (loop->row->nesting_known || loop->row->parent) {
            loop->parent =
                loop->row->parent ? &placing->placements[loop->row->parent->index] : NULL;
        } else if (previous && previous->row->has_children) {
            loop->parent = previous;
        } else if (previous && loop->construct) {
            Placement *parent = previous->parent;
            while (parent &&
                   !(parent->construct && construct_holds(parent->construct, loop->construct) &&
                     (parent->construct != loop->construct || !loop->row->has_children)))
                parent = parent->parent;
            loop->parent = parent;
        }
    }
}

static bool is_within(const Site *site, const Site *ancestor)
{
    while (site && site != ancestor)
        site = site->parent;
    return site != NULL;
}

static Site *site_around(Building *building, const Site *hotspot, const Construct *construct)
{
    for (; construct; construct = construct->parent) {
        const void *key[] = {hotspot, construct};
        Site *site = table_find(&building->loops, key, sizeof key);
        if (site || construct == hotspot->construct)
            return site;
    }
    return NULL;
}

// The loop around the only call that the hotspot's own code makes to an inlined function.
static Site *site_around_call(Building *building, const Site *hotspot, const Construct *inlined)
{
    const Construct *caller = construct_enclosing(hotspot->construct, CONSTRUCT_FUNCTION);
    const Construct *callee = construct_enclosing(inlined, CONSTRUCT_FUNCTION);
    const Call *only = NULL;
    if (!caller || !callee || caller == callee)
        return NULL;
    ARRAY_EACH (call, &caller->calls) {
        if (!same_string(call->name, callee->name) ||
            !construct_holds_line(hotspot->construct, call->range.start.line))
            continue;
        if (only)
            return NULL;
        only = call;
    }
    return only ? site_around(building, hotspot, loop_at(caller->file, only->range.start.line))
                : NULL;
}

static void nest(Building *building, Site *hotspot, const Placement *loop)
{
    Site *site = loop->site, *parent = site_around(building, hotspot, site->construct->parent);
    for (const Placement *outer = loop->parent; !parent && outer; outer = outer->parent)
        if (outer->site && !is_within(outer->site, site) &&
            !construct_holds(site->construct, outer->construct))
            parent = outer->site;
    if (!parent && !loop->row->nesting_known)
        parent = site_around_call(building, hotspot, site->construct);
    site->parent = parent && !is_within(parent, site) ? parent : hotspot;
    ARRAY_PUSH(building->arena, &site->parent->children, site);
}

static void add_loop_sites(Building *building, const Unit *unit)
{
    link_binary_parents(building->placing, unit);
    ARRAY_EACH (loop, &unit->loops) {
        Site **site =
            loop->construct ? loop_slot(building, unit->head->site, loop->construct) : NULL;
        if (site && !*site)
            *site = new_site(building, SITE_LOOP, loop);
        if (site)
            add_row(building, *site, loop);
    }
}

void build_sites(Placing *placing, Hotspots *hotspots)
{
    Building building = {.placing = placing, .arena = placing->arena};
    ARRAY_EACH (unit, &placing->units)
        if (unit->head->construct && unit->shared)
            ARRAY_PUSH(building.arena, sharers_of(&building, unit), unit);
    ARRAY_EACH (unit, &placing->units) {
        if (unit->head->construct) {
            hotspot_of(&building, unit, &hotspots->ranked);
            add_loop_sites(&building, unit);
        }
    }
    ARRAY_EACH (unit, &placing->units)
        ARRAY_EACH (loop, &unit->loops)
            if (loop->site && !loop->site->parent)
                nest(&building, unit->head->site, loop);
}
