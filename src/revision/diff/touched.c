// --diff: hides the sites that the change does not touch, and records a changed line for the
// others.
//
//       14  #pragma omp parallel for
//       15  for (row = 0; row < n; row++) {      The region and this loop stay, with line 19 as
//       17      for (k = 0; k < n; k++) ...      their changed line. The loop on line 17 is hidden.
//     + 19      w[row] += sum;
#include "reading.h"

#include <ctype.h>

static bool changes_line(const Hunks *hunks, unsigned line)
{
    ARRAY_EACH (hunk, hunks)
        if (line >= hunk->first && line - hunk->first < hunk->count)
            return true;
    return false;
}

// The line's text without the space around it; empty for a blank line.
static Range line_range(const SourceFile *file, unsigned line)
{
    Bytes text = source_line(file, line);
    size_t start = 0, end = text.length;
    while (start < end && isspace((unsigned char)text.bytes[start]))
        start++;
    while (end > start && isspace((unsigned char)text.bytes[end - 1]))
        end--;
    size_t offset = (size_t)(text.bytes - file->content.bytes);
    return (Range){source_position(file, (uint32_t)(offset + start)),
                   source_position(file, (uint32_t)(offset + end))};
}

// How good a line is for an annotation, worst first. Every service shows one on an added line, and
// most also show one on a line beside the change.
typedef enum { UNTOUCHED, BESIDE_CHANGE, ON_BLANK_LINE, ON_CHANGE } Closeness;

typedef struct {
    Closeness closeness;
    unsigned line;
} Anchor;

bool diff_is_own_line(const Diff *diff, const Site *site, unsigned line)
{
    for (const Construct *inner = outline_construct_at(site->file->outline, line);
         inner && inner != site->construct; inner = inner->parent)
        if (inner->kind == CONSTRUCT_DIRECTIVE &&
            table_find(&diff->hotspots, &inner, sizeof inner) &&
            construct_holds(site->construct, inner))
            return false;
    return true;
}

// How one hunk touches the site: by a pragma just above it, by a deletion inside it, or best of all
// by a new line inside it.
static Anchor anchor_in_hunk(const Diff *diff, const Site *site, const Hunk *hunk)
{
    unsigned first = site->range.start.line, last = site->range.end.line;
    unsigned past = hunk->first + hunk->count;
    Anchor anchor = {UNTOUCHED};
    if (past == first && hunk->ends_in_pragma)
        anchor = (Anchor){BESIDE_CHANGE, first};
    if (!hunk->count && hunk->first > first && hunk->first <= last &&
        (diff_is_own_line(diff, site, hunk->first - 1) ||
         diff_is_own_line(diff, site, hunk->first)))
        anchor = (Anchor){BESIDE_CHANGE, hunk->first - 1};
    for (unsigned line = hunk->first > first ? hunk->first : first; line < past && line <= last;
         line++) {
        if (!diff_is_own_line(diff, site, line))
            continue;
        Range text = line_range(site->file, line);
        if (text.start.offset < text.end.offset)
            return (Anchor){ON_CHANGE, line};
        anchor = (Anchor){ON_BLANK_LINE, line};
    }
    return anchor;
}

// The header's line if it changed, else the first of the best lines that the hunks offer.
static Anchor anchor_of(const Diff *diff, const Site *site, const Hunks *hunks)
{
    if (changes_line(hunks, site->header.start.line))
        return (Anchor){ON_CHANGE, site->header.start.line};
    Anchor best = {UNTOUCHED};
    ARRAY_EACH (hunk, hunks) {
        Anchor anchor = anchor_in_hunk(diff, site, hunk);
        if (anchor.closeness > best.closeness)
            best = anchor;
    }
    return best;
}

// Records one line only, because GitHub hides an annotation unless all its lines are in the diff.
static void record_changed_line(Site *site, const Hunks *hunks, unsigned line)
{
    Range changed = line_range(site->file, line);
    if (line == site->header.start.line)
        changed = (Range){site->header.start,
                          line == site->header.end.line ? site->header.end : changed.end};
    if (changed.start.offset < site->range.start.offset)
        changed.start = site->range.start;
    if (changed.end.offset > site->range.end.offset)
        changed.end = site->range.end;
    site->changed = changed;
    ARRAY_EACH (hint, &site->hints)
        (*hint)->outside_diff = !changes_line(hunks, (*hint)->at.line);
}

// Call it for the loops first. A touched loop keeps its parent shown, even when it was inlined from
// another file.
static void keep_if_touched(Diff *diff, Site *site)
{
    const Hunks *hunks = diff_hunks(diff, site->file);
    Anchor anchor = anchor_of(diff, site, hunks);
    site->shown = anchor.closeness != UNTOUCHED;
    if (site->shown)
        record_changed_line(site, hunks, anchor.line);
    else
        site->touched_through = diff_indirect_cause(diff, site);
    site->shown |= site->touched_through != NULL;
    ARRAY_EACH (child, &site->children)
        site->shown |= (*child)->shown;
}

// That the whole run became slower concerns any change, so that finding stays.
static void keep_findings_about_shown_sites(Hotspots *hotspots)
{
    ARRAY_EACH (finding, &hotspots->hints)
        ARRAY_KEEP(site, &(*finding)->sites, (*site)->shown);
    ARRAY_KEEP(finding, &hotspots->hints,
               (*finding)->sites.count > 0 || (*finding)->slowdown_percent > 0);
}

bool diff_keep_touched(Diff *diff, Hotspots *hotspots)
{
    ARRAY_EACH (site, &hotspots->ranked) {
        const Construct *construct = (*site)->construct;
        *table_slot(diff->context->arena, &diff->hotspots, &construct, sizeof construct) = *site;
    }
    for (size_t i = hotspots->sites.count; i-- > 0;)
        if (hotspots->sites.items[i]->shown)
            keep_if_touched(diff, hotspots->sites.items[i]);
    keep_findings_about_shown_sites(hotspots);
    ARRAY_EACH (unplaced, &hotspots->unplaced)
        unplaced->shown &= unplaced->reason == UNPLACED_GONE;
    return !diff->failed;
}
