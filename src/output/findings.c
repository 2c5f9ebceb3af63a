// The flat list that every kind of diagnostics is made from.
#include "ovannotate/base/table.h"
#include "writers.h"

typedef struct {
    Arena *arena;
    const Hotspots *hotspots;
    Findings findings;
    Table advised; // from a piece of advice to the site that got it first
} Listing;

unsigned position_column(const SourceFile *file, Position position, ColumnUnit unit)
{
    Bytes line = source_line(file, position.line);
    size_t before = position.column ? position.column - 1 : 0;
    return 1 + (unsigned)text_width(line.bytes, before < line.length ? before : line.length, unit);
}

Range range_first_line(const SourceFile *file, Range range)
{
    if (range.end.line == range.start.line && range.end.column > range.start.column)
        return range;
    uint32_t past = (uint32_t)source_line(file, range.start.line).length + 1;
    uint32_t length = past > range.start.column ? past - range.start.column : 0;
    range.end = range.start;
    range.end.offset += length;
    range.end.column += length;
    return range;
}

const char *finding_severity(const Finding *finding)
{
    return finding->kind == FINDING_HOTSPOT ? "warning" : "note";
}

static void add_finding(Listing *listing, Finding finding)
{
    Range range = finding.site->header;
    if (finding.kind == FINDING_HINT && finding.hint->at.line)
        range = (Range){finding.hint->at, finding.hint->at};
    finding.range = range_first_line(finding.site->file, range);
    finding.message = printable(listing->arena, finding.message);
    ARRAY_PUSH(listing->arena, &listing->findings, finding);
}

static const char *hint_text(Listing *listing, const Site *site, const Hint *hint)
{
    if (!hint->advice)
        return hint->evidence;
    void **first = table_slot_string(listing->arena, &listing->advised, hint->advice);
    if (!*first) {
        *first = (void *)site;
        return hint_message(listing->arena, hint);
    }
    return hint->evidence;
}

static void add_site(Listing *listing, const Site *site)
{
    Arena *arena = listing->arena;
    add_finding(listing, (Finding){.kind = site->parent ? FINDING_LOOP : FINDING_HOTSPOT,
                                   .site = site,
                                   .rule = site->parent ? "hot-loop" : "hotspot",
                                   .message = site_headline(arena, listing->hotspots, site)});
    ARRAY_EACH (entry, &site->hints) {
        const Hint *hint = *entry;
        if (hint->finding)
            continue;
        const char *message =
            arena_printf(arena, "%s [%s]", hint_text(listing, site, hint), hint->rule);
        add_finding(listing, (Finding){FINDING_HINT, site, hint, hint->rule, .message = message});
    }
    ARRAY_EACH (loop, &site->children)
        if ((*loop)->shown)
            add_site(listing, *loop);
}

static void add_whole_run(Listing *listing, const Site *first_shown)
{
    Arena *arena = listing->arena;
    ARRAY_EACH (entry, &listing->hotspots->hints) {
        const Hint *hint = *entry;
        const Site *site = first_shown;
        for (size_t i = hint->sites.count; i-- > 0;)
            if (hint->sites.items[i]->shown)
                site = hint->sites.items[i];
        const char *ranks = finding_ranks(arena, hint);
        const char *message =
            arena_printf(arena, "whole run: %s%s [%s]", hint_message(arena, hint),
                         ranks ? arena_printf(arena, " (see %s)", ranks) : "", hint->rule);
        add_finding(listing,
                    (Finding){FINDING_WHOLE_RUN, site, hint, hint->rule, .message = message});
    }
}

Findings findings_list(Arena *arena, const Hotspots *hotspots)
{
    Listing listing = {.arena = arena, .hotspots = hotspots};
    ARRAY_EACH (site, &hotspots->ranked) {
        if (!(*site)->shown)
            continue;
        bool first = !listing.findings.count;
        add_site(&listing, *site);
        if (first)
            add_whole_run(&listing, *site);
    }
    return listing.findings;
}
