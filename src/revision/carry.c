// Moves sites from the revision that was profiled to the working tree. Each site goes to its
// construct's successor, which follow/lineage.c finds:
//
//     the loop at k.c:3 stands at solver.c:9    the site moves, and is `edited` if its code differs
//     a loop is gone                            its rows become unplaced; its inner loops move up
//     a region is gone, but not its loops       it moves to their function, as `inferred`
#include "ovannotate/revision/revision.h"

#include "follow/lineage.h"

#include "ovannotate/sites/sites.h"
#include "ovannotate/source/queries/contents.h"

#include <string.h>

typedef struct {
    Context *context;
    const char *revision;
    Hotspots *hotspots;
    Lineage *lineage;
} Carrier;

// "k.c:3 in v2.1". Call it before the site is moved.
static const char *earlier_place(const Carrier *carrier, const Site *site)
{
    return arena_printf(carrier->context->arena, "%s:%u in %s", site->file->path,
                        site->header.start.line, carrier->revision);
}

static bool clauses_differ(const Construct *one, const Construct *other)
{
    const char *a = one->clauses ? one->clauses : "", *b = other->clauses ? other->clauses : "";
    for (;; a++, b++) {
        a += strspn(a, " ");
        b += strspn(b, " ");
        if (*a != *b || !*a)
            return *a != *b;
    }
}

static void move_site(const Carrier *carrier, Site *site, const Construct *successor)
{
    Arena *arena = carrier->context->arena;
    const char *was = earlier_place(carrier, site), *path = site->file->path;
    unsigned line = site->header.start.line;
    // A directive's clauses may come from a macro that is defined elsewhere.
    site->edited |= lineage_edited(carrier->lineage, site->construct, successor) ||
                    clauses_differ(site->construct, successor);
    site_move(arena, site, successor);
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

// For a loop that is gone: the loops inside it may still exist.
static void hand_children_to_parent(Arena *arena, Site *site)
{
    ARRAY_EACH (child, &site->children) {
        (*child)->parent = site->parent;
        ARRAY_PUSH(arena, &site->parent->children, *child);
    }
    site->children.count = 0;
}

// The site's hottest loop that is left; for a region without loop rows, the first in its source.
static const Construct *surviving_loop(const Carrier *carrier, const Site *site)
{
    if (site->children.count)
        return site->children.items[0]->construct;
    Constructs loops = constructs_within(carrier->context->arena, site->construct, CONSTRUCT_LOOP);
    return site->kind == SITE_REGION && loops.count
               ? lineage_successor(carrier->lineage, loops.items[0])
               : NULL;
}

// For a region or function that is gone: moves it to the function where its loops now are, so that
// their time is still shown. False when no loop is left.
static bool move_to_its_loops(const Carrier *carrier, Site *site)
{
    const Construct *function =
        construct_enclosing(surviving_loop(carrier, site), CONSTRUCT_FUNCTION);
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
    const Construct *successor = lineage_successor(carrier->lineage, site->construct);
    if (successor) {
        move_site(carrier, site, successor);
    } else if (site->parent) {
        hand_children_to_parent(carrier->context->arena, site);
        remove_site(carrier, site);
    } else if (!move_to_its_loops(carrier, site)) {
        remove_site(carrier, site);
    }
}

void revision_carry_sites(Context *context, Snapshot *snapshot, Hotspots *hotspots, Tree *working)
{
    Arena *arena = context->arena;
    Sites sites = {0};
    SourceFiles files = {0};
    ARRAY_EACH (site, &hotspots->sites) {
        ARRAY_PUSH(arena, &sites, *site);
        SourceFile *file = snapshot_successor(snapshot, (*site)->file);
        if (file)
            ARRAY_PUSH(arena, &files, file);
    }
    outline_files(context, working, &files);

    Carrier carrier = {context, snapshot->revision, hotspots,
                       lineage_create(context, snapshot, working)};
    // Ask in rank order, so that the hottest site wins when two could have the same successor.
    // Then move them in reverse order, so that loops come before their parents.
    ARRAY_EACH (site, &sites)
        lineage_successor(carrier.lineage, (*site)->construct);
    for (size_t i = sites.count; i-- > 0;)
        carry(&carrier, sites.items[i]);
    hotspots->tree = working;
}
