// Carries sites from the text that was profiled to the working tree.
#include "ovannotate/revision/revision.h"

#include "follow/lineage.h"

#include "ovannotate/sites/sites.h"

typedef struct {
    Context *context;
    const char *revision;
    Hotspots *hotspots;
    Lineage *lineage;
} Carrier;

static const char *earlier_place(const Carrier *carrier, const Site *site)
{
    return arena_printf(carrier->context->arena, "%s:%u in %s", site->file->path,
                        site->header.start.line, carrier->revision);
}

static void move_site(const Carrier *carrier, Site *site, const Construct *heir)
{
    Arena *arena = carrier->context->arena;
    const char *was = earlier_place(carrier, site), *path = site->file->path;
    unsigned line = site->header.start.line;
    site->edited |= lineage_edited(carrier->lineage, site->construct, heir);
    site_move(arena, site, heir);
    if (line != site->header.start.line || !same_string(path, site->file->path))
        site->evidence = arena_printf(arena, "%s; it was at %s", site->evidence, was);
}

static void remove_site(const Carrier *carrier, Site *site)
{
    Arena *arena = carrier->context->arena;
    const char *detail = arena_printf(arena, "the %s at %s is gone from the working tree",
                                      site_title(arena, site), earlier_place(carrier, site));
    site_remove(carrier->context, carrier->hotspots, site, UNPLACED_GONE, detail);
}

// Loops may outlast the loop around them.
static void hand_children_to_parent(Arena *arena, Site *site)
{
    ARRAY_EACH (child, &site->children) {
        (*child)->parent = site->parent;
        ARRAY_PUSH(arena, &site->parent->children, *child);
    }
    site->children.count = 0;
}

// They may also outlast their region or function, whose time is then shown on their function.
static bool follow_loops(const Carrier *carrier, Site *site)
{
    if (!site->children.count)
        return false;
    const Construct *function =
        construct_enclosing(site->children.items[0]->construct, CONSTRUCT_FUNCTION);
    if (!function)
        return false;
    Arena *arena = carrier->context->arena;
    site->evidence = arena_printf(arena, "the %s at %s is gone, and its loops are now here",
                                  site_title(arena, site), earlier_place(carrier, site));
    site->inferred = site->edited = true;
    site_move(arena, site, function);
    return true;
}

// Its loops must have been carried already.
static void carry(const Carrier *carrier, Site *site)
{
    const Construct *heir = lineage_heir(carrier->lineage, site->construct);
    if (heir) {
        move_site(carrier, site, heir);
    } else if (site->parent) {
        hand_children_to_parent(carrier->context->arena, site);
        remove_site(carrier, site);
    } else if (!follow_loops(carrier, site)) {
        remove_site(carrier, site);
    }
}

void revision_carry_sites(Context *context, Snapshot *snapshot, Hotspots *hotspots, Tree *working)
{
    Arena *arena = context->arena;
    Sites sites = {0};
    SourceFiles successors = {0};
    ARRAY_EACH (site, &hotspots->sites) {
        ARRAY_PUSH(arena, &sites, *site);
        SourceFile *successor = snapshot_successor(snapshot, (*site)->file);
        if (successor)
            ARRAY_PUSH(arena, &successors, successor);
    }
    outline_files(context, working, &successors);

    Carrier carrier = {context, snapshot->revision, hotspots,
                       lineage_create(context, snapshot, working)};
    // The hottest site has the first claim where several could have been moved to one place.
    ARRAY_EACH (site, &sites)
        lineage_heir(carrier.lineage, (*site)->construct);
    for (size_t i = sites.count; i-- > 0;)
        carry(&carrier, sites.items[i]);
    hotspots->tree = working;
}
