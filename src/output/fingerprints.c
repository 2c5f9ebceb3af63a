// Names for sites that outlast new timings and moved lines.
#include "ovannotate/base/table.h"
#include "writers.h"

#include <inttypes.h>

static void add_identity(Text *text, const Site *site)
{
    Arena *arena = text->arena;
    text_addf(text, "%s\n%s\n%s\n%s\n%u\n%s\n", site_kind_name(site->kind), site->file->path,
              site->function ? site->function : "", construct_signature(arena, site->construct),
              construct_ordinal(arena, site->construct), site->instance ? site->instance : "");
}

static const char *site_identity(Arena *arena, const Site *site)
{
    Text text = {.arena = arena};
    add_identity(&text, site);
    // An inlined loop is another site in each hotspot that it was inlined into.
    const Site *hotspot = site_hotspot(site);
    if (site != hotspot &&
        (hotspot->instance || !construct_holds(hotspot->construct, site->construct)))
        add_identity(&text, hotspot);
    return text_string(&text);
}

const char *fingerprint_take(Arena *arena, Table *taken, const char *identity)
{
    size_t **uses = (size_t **)table_slot_string(arena, taken, identity);
    if (!*uses)
        *uses = ARENA_NEW(arena, size_t);
    Text text = {.arena = arena};
    text_addf(&text, "%s%zu", identity, (**uses)++);
    return arena_printf(arena, "%016" PRIx64, checksum((Bytes){text.bytes, text.length}));
}

const char **site_fingerprints(const Output *output)
{
    Arena *arena = output->context->arena;
    const Sites *sites = &output->hotspots->sites;
    const char **fingerprints = ARENA_NEW_ARRAY(arena, const char *, sites->count);
    Table taken = {0};
    ARRAY_EACH (site, sites)
        if ((*site)->shown)
            fingerprints[(*site)->id] =
                fingerprint_take(arena, &taken, site_identity(arena, *site));
    return fingerprints;
}
