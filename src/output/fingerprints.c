// A site's fingerprint is a hash of its identity: its kind, file, function, the text of its header,
// and how many equal headers come before it. So the second `for (i = 0; i < n; i++)` of relax()
// keeps its fingerprint when lines are added above it or its time changes.
#include "fingerprints.h"

#include "ovannotate/revision/revision.h"

#include <inttypes.h>
#include <string.h>

uint64_t checksum(Bytes content)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < content.length; i++)
        hash = (hash ^ (unsigned char)content.bytes[i]) * 0x100000001b3;
    return hash;
}

const char *fingerprint_take(Arena *arena, Table *taken, const char *identity)
{
    size_t *uses = TABLE_ENTRY(arena, taken, size_t, identity, strlen(identity));
    Text text = {.arena = arena};
    text_addf(&text, "%s%zu", identity, (*uses)++);
    return arena_printf(arena, "%016" PRIx64, checksum((Bytes){text.bytes, text.length}));
}

const char *repository_path(Context *context, Table *known, const SourceFile *file)
{
    void **path = table_slot(context->arena, known, &file, sizeof file);
    if (!*path)
        *path = (void *)revision_repository_path(context, file);
    return *path;
}

static void add_identity(Text *text, const char *path, const Site *site)
{
    Arena *arena = text->arena;
    text_addf(text, "%s\n%s\n%s\n%s\n%u\n%s\n", site_kind_name(site->kind), path,
              site->function ? site->function : "", construct_signature(arena, site->construct),
              site->construct->ordinal, site->instance ? site->instance : "");
}

static const char *site_identity(Context *context, Arena *scratch, Table *paths, const Site *site)
{
    Text text = {.arena = scratch};
    add_identity(&text, repository_path(context, paths, site->file), site);
    // An inlined loop is a separate site in each hotspot, so the hotspot is part of its identity.
    const Site *hotspot = site_hotspot(site);
    if (site != hotspot &&
        (hotspot->instance || !construct_holds(hotspot->construct, site->construct)))
        add_identity(&text, repository_path(context, paths, hotspot->file), hotspot);
    return text_string(&text);
}

const char **site_fingerprints(const Output *output)
{
    Context *context = output->context;
    const Sites *sites = &output->hotspots->sites;
    const char **fingerprints = ARENA_NEW_ARRAY(context->arena, const char *, sites->count);
    Table taken = {0}, paths = {0};
    Arena *scratch = arena_create();
    ARRAY_EACH (site, sites) {
        if (!(*site)->shown)
            continue;
        const char *identity = site_identity(context, scratch, &paths, *site);
        fingerprints[(*site)->id] =
            arena_strdup(context->arena, fingerprint_take(scratch, &taken, identity));
    }
    arena_destroy(scratch);
    return fingerprints;
}
