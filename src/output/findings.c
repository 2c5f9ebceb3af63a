// The flat list that every kind of diagnostics is made from.
#include "writers.h"

#include <math.h>
#include <string.h>

enum { GAINS_LISTED = 5 };

typedef struct {
    Arena *arena;
    const Hotspots *hotspots;
    Findings findings;
    bool standalone;
    Table said; // advice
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

Position site_start(const Site *site)
{
    Position own = site->construct->header.start;
    bool moved = site->header.start.offset > own.offset;
    return moved ? own : site->header.start;
}

const char *finding_severity(const Finding *finding)
{
    return finding->kind == FINDING_HOTSPOT ? "warning" : "note";
}

bool loop_is_its_parent(const Site *loop)
{
    const Construct *parent = loop->parent->construct;
    return loop->construct == parent || (loop->construct->parent == parent &&
                                         parent->kind == CONSTRUCT_DIRECTIVE && parent->collapse);
}

bool site_is_listed(const Site *site)
{
    const Site *parent = site->parent;
    if (!parent || site->edited != parent->edited || site->inferred != parent->inferred ||
        !(site->percent >= 0.95 * parent->percent))
        return true;
    // It still tells where the time is, unless a loop inside or its own directive does.
    ARRAY_EACH (loop, &site->children)
        if ((*loop)->shown)
            return false;
    return !loop_is_its_parent(site);
}

const char *advice_reference(Arena *arena, Table *said, const Site *site, const Hint *hint)
{
    if (!hint->advice)
        return NULL;
    const char **reference =
        TABLE_ENTRY(arena, said, const char *, hint->advice, strlen(hint->advice));
    const char *earlier = *reference;
    if (!earlier)
        *reference = site ? arena_printf(arena, "as in #%u", site->rank) : "as for the whole run";
    return earlier;
}

const char *hint_text(Arena *arena, Table *said, const Site *site, const Hint *hint)
{
    const char *reference = advice_reference(arena, said, site, hint);
    return reference ? arena_printf(arena, "%s; advice %s", hint->evidence, reference)
                     : hint_message(arena, hint);
}

const char *caveat_to_say(Arena *arena, Table *said, const Site *site)
{
    const char *caveat = site_caveat(arena, site);
    if (!caveat || !site->inferred)
        return caveat;
    const char **reference = TABLE_ENTRY(arena, said, const char *, caveat, strlen(caveat));
    if (*reference)
        return *reference;
    *reference = arena_printf(arena, "%sinferred, as in #%u",
                              site->edited ? "edited since the run; " : "", site->rank);
    return caveat;
}

const Site *finding_site(const Hint *finding)
{
    ARRAY_EACH (site, &finding->sites)
        if ((*site)->shown)
            return *site;
    return NULL;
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

static void add_hint(Listing *listing, FindingKind kind, const Site *site, const Hint *hint)
{
    Arena *arena = listing->arena;
    bool whole_run = kind == FINDING_WHOLE_RUN;
    Text text = {.arena = arena};
    if (whole_run)
        text_add(&text, "whole run: ");
    else if (listing->standalone)
        text_addf(&text, "%s#%u (%s): ", site->parent ? "loop of " : "", site->rank,
                  time_and_percent(arena, site->seconds, site->estimated, site->percent));
    text_add(&text, listing->standalone
                        ? hint_message(arena, hint)
                        : hint_text(arena, &listing->said, whole_run ? NULL : site, hint));
    text_add(&text, hint_aside(arena, hint));
    if (!listing->standalone)
        text_addf(&text, " [%s]", hint->rule);
    add_finding(listing, (Finding){kind, site, hint, hint->rule, .message = text_string(&text)});
}

static void add_headline(Listing *listing, const Site *site)
{
    Arena *arena = listing->arena;
    Finding finding = {.kind = site->parent ? FINDING_LOOP : FINDING_HOTSPOT,
                       .site = site,
                       .rule = site->parent ? "hot-loop" : "hotspot",
                       .message = site_headline(arena, listing->hotspots, site)};
    if (site->inferred && listing->standalone)
        finding.message = arena_printf(arena, "%s; %s", finding.message, site_caveat(arena, site));
    add_finding(listing, finding);
    const char *caveat = site->inferred ? caveat_to_say(arena, &listing->said, site) : NULL;
    if (caveat && !listing->standalone)
        add_finding(listing, (Finding){FINDING_PLACE, site, NULL, "place", .message = caveat});
}

static void add_site(Listing *listing, const Site *site)
{
    if (site_is_listed(site))
        add_headline(listing, site);
    ARRAY_EACH (hint, &site->hints)
        if (!(*hint)->finding)
            add_hint(listing, FINDING_HINT, site, *hint);
    ARRAY_EACH (loop, &site->children)
        if ((*loop)->shown)
            add_site(listing, *loop);
}

static Findings list(Arena *arena, const Hotspots *hotspots, bool standalone)
{
    Listing listing = {.arena = arena, .hotspots = hotspots, .standalone = standalone};
    ARRAY_EACH (site, &hotspots->ranked) {
        if (!(*site)->shown)
            continue;
        bool first = !listing.findings.count;
        add_site(&listing, *site);
        for (size_t i = 0; first && i < hotspots->hints.count; i++) {
            const Hint *hint = hotspots->hints.items[i];
            const Site *anchor = finding_site(hint);
            add_hint(&listing, FINDING_WHOLE_RUN, anchor ? anchor : *site, hint);
        }
    }
    return listing.findings;
}

Findings findings_list(Arena *arena, const Hotspots *hotspots)
{
    return list(arena, hotspots, false);
}

Findings findings_standalone(Arena *arena, const Hotspots *hotspots)
{
    return list(arena, hotspots, true);
}

static void offer_gain(Arena *arena, Gains *gains, Gain gain)
{
    if (isnan(gain.hint->gain_seconds) || gain.hint->finding)
        return;
    ARRAY_PUSH(arena, gains, gain);
    size_t at = gains->count - 1;
    for (; at && gains->items[at - 1].hint->gain_seconds < gain.hint->gain_seconds; at--)
        gains->items[at] = gains->items[at - 1];
    gains->items[at] = gain;
    gains->count -= gains->count > GAINS_LISTED;
}

Gains largest_gains(Arena *arena, const Hotspots *hotspots)
{
    Gains gains = {0};
    ARRAY_EACH (hint, &hotspots->hints)
        offer_gain(arena, &gains, (Gain){*hint, NULL});
    ARRAY_EACH (site, &hotspots->sites)
        if ((*site)->shown)
            ARRAY_EACH (hint, &(*site)->hints)
                offer_gain(arena, &gains, (Gain){*hint, *site});
    return gains;
}
