// The flat list that every kind of diagnostics is made from.
#include "ovannotate/output/diagnostics.h"

#include "ovannotate/output/escape.h"
#include "ovannotate/output/positions.h"
#include "ovannotate/output/site_text.h"
#include "text/hint_text.h"

typedef struct {
    Arena *arena;
    const Hotspots *hotspots;
    Diagnostics diagnostics;
    bool standalone;
    Table printed; // advice
} Listing;

const char *diagnostic_severity(const Diagnostic *diagnostic)
{
    return diagnostic->kind == DIAGNOSTIC_HOTSPOT ? "warning" : "note";
}

bool loop_shares_parent_line(const Site *loop)
{
    const Construct *parent = loop->parent->construct;
    return loop->construct == parent || (loop->construct->parent == parent &&
                                         parent->kind == CONSTRUCT_DIRECTIVE && parent->collapse);
}

bool site_has_own_entry(const Site *site)
{
    const Site *parent = site->parent;
    if (!parent || site->edited != parent->edited || site->inferred != parent->inferred ||
        !(site->percent >= 0.95 * parent->percent))
        return true;
    // It still tells where the time is, unless a loop inside or its own directive does.
    ARRAY_EACH (loop, &site->children)
        if ((*loop)->shown)
            return false;
    return !loop_shares_parent_line(site);
}

static void add_diagnostic(Listing *listing, Diagnostic diagnostic)
{
    diagnostic.range = diagnostic.kind == DIAGNOSTIC_HINT
                           ? hint_anchor(diagnostic.site, diagnostic.hint)
                           : site_anchor(diagnostic.site);
    diagnostic.message = printable(listing->arena, diagnostic.message);
    ARRAY_PUSH(listing->arena, &listing->diagnostics, diagnostic);
}

static void add_hint(Listing *listing, DiagnosticKind kind, const Site *site, const Hint *hint)
{
    Arena *arena = listing->arena;
    bool whole_run = kind == DIAGNOSTIC_WHOLE_RUN;
    Text text = {.arena = arena};
    if (whole_run)
        text_add(&text, "whole run: ");
    else if (listing->standalone)
        text_addf(&text, "%s#%u (%s): ", site->parent ? "loop of " : "", site->rank,
                  time_and_percent(arena, site->seconds, site->estimated, site->percent));
    text_add(&text, listing->standalone
                        ? hint_message(arena, hint)
                        : hint_text(arena, &listing->printed, whole_run ? NULL : site, hint));
    text_add(&text, hint_suffix(arena, hint));
    if (!listing->standalone)
        text_addf(&text, " [%s]", hint->rule);
    add_diagnostic(listing,
                   (Diagnostic){kind, site, hint, hint->rule, .message = text_string(&text)});
}

static void add_headline(Listing *listing, const Site *site)
{
    Arena *arena = listing->arena;
    Diagnostic diagnostic = {.kind = site->parent ? DIAGNOSTIC_LOOP : DIAGNOSTIC_HOTSPOT,
                             .site = site,
                             .rule = site->parent ? "hot-loop" : "hotspot",
                             .message = site_headline(arena, listing->hotspots, site)};
    if (site->inferred && listing->standalone)
        diagnostic.message =
            arena_printf(arena, "%s; %s", diagnostic.message, site_caveat(arena, site));
    add_diagnostic(listing, diagnostic);
    const char *caveat =
        site->inferred ? caveat_or_reference(arena, &listing->printed, site) : NULL;
    if (caveat && !listing->standalone)
        add_diagnostic(listing,
                       (Diagnostic){DIAGNOSTIC_PLACE, site, NULL, "place", .message = caveat});
}

static void add_site(Listing *listing, const Site *site)
{
    if (site_has_own_entry(site))
        add_headline(listing, site);
    ARRAY_EACH (hint, &site->hints)
        if (!(*hint)->finding)
            add_hint(listing, DIAGNOSTIC_HINT, site, *hint);
    ARRAY_EACH (loop, &site->children)
        if ((*loop)->shown)
            add_site(listing, *loop);
}

static Diagnostics list(Arena *arena, const Hotspots *hotspots, bool standalone)
{
    Listing listing = {.arena = arena, .hotspots = hotspots, .standalone = standalone};
    ARRAY_EACH (site, &hotspots->ranked) {
        if (!(*site)->shown)
            continue;
        bool first = !listing.diagnostics.count;
        add_site(&listing, *site);
        for (size_t i = 0; first && i < hotspots->hints.count; i++) {
            const Hint *hint = hotspots->hints.items[i];
            const Site *anchor = first_shown_site(hint);
            add_hint(&listing, DIAGNOSTIC_WHOLE_RUN, anchor ? anchor : *site, hint);
        }
    }
    return listing.diagnostics;
}

Diagnostics diagnostics_list(Arena *arena, const Hotspots *hotspots)
{
    return list(arena, hotspots, false);
}

Diagnostics diagnostics_standalone(Arena *arena, const Hotspots *hotspots)
{
    return list(arena, hotspots, true);
}
