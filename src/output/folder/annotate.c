// Copies a source file, with a short comment on each hot line and the details in one comment at its
// end. No line is added above the code, so line numbers stay the same:
//
//     for (i = 0; i < n; i++) /* HOT 4.00 s, 40.0% in #1 [reduction] */
//     ...
//     /*
//      * Line 3: loop of #1: 4.00 s, 40.0% of CPU time
//      *   reduction at line 4: EVIDENCE
//      *     -> ADVICE
//      */
#include "annotate.h"

#include "comments.h"
#include "ovannotate/output/diagnostics.h"
#include "ovannotate/output/run_table.h"
#include "ovannotate/output/site_text.h"
#include "ovannotate/output/totals.h"
#include "text/hint_text.h"
#include "text/wrap.h"

#include <ctype.h>
#include <string.h>

enum { LABELS_ON_A_LINE = 3 };

typedef struct {
    Arena *arena;
    const Hotspots *hotspots;
    CommentStyle style;
    Text text;
    Table printed; // the advice that this file has had
} Copy;

static int by_position(const void *left, const void *right)
{
    const Site *a = *(Site *const *)left, *b = *(Site *const *)right;
    unsigned first = a->header.start.line, second = b->header.start.line;
    return first != second ? COMPARE(first, second) : COMPARE(a->id, b->id);
}

static void add_label(Text *text, const Site *site)
{
    text_add(text, site_label(text->arena, site));
    if (site->parent)
        text_addf(text, " in #%u", site->rank);
    if (site->inferred)
        text_add(text, ", inferred");
    if (site->edited)
        text_add(text, ", edited");
    Strings rules = {0};
    ARRAY_EACH (hint, &site->hints)
        if (!strings_contain(&rules, (*hint)->rule))
            ARRAY_PUSH(text->arena, &rules, (*hint)->rule);
    if (rules.count)
        text_addf(text, " [%s]", join_strings(text->arena, &rules, ", "));
}

// One comment for the sites that start on a line. It holds only figures and our own words, so it
// needs no escaping.
static void add_line_comment(Copy *copy, Site *const *sites, size_t count)
{
    Text *text = &copy->text;
    bool fortran = source_is_fortran(copy->style.file);
    if (text->length && !isspace((unsigned char)text->bytes[text->length - 1]))
        text_add(text, " ");
    text_add(text, fortran ? "! HOT " : "/* HOT ");
    for (size_t i = 0; i < count && i < LABELS_ON_A_LINE; i++) {
        text_add(text, i ? "; " : "");
        add_label(text, sites[i]);
    }
    if (count > LABELS_ON_A_LINE)
        text_addf(text, "; %zu more", count - LABELS_ON_A_LINE);
    text_add(text, fortran ? "" : " */");
}

// Copies the source, and inserts a comment on each line where a site starts and one is safe.
static void add_source(Copy *copy, const Sites *ranked)
{
    Bytes content = copy->style.file->content;
    Sites sites = {0};
    ARRAY_EACH (site, ranked)
        ARRAY_PUSH(copy->arena, &sites, *site);
    ARRAY_SORT(&sites, by_position);
    size_t copied = 0;
    for (size_t first = 0, end = 0, offset; first < sites.count; first = end) {
        Position start = sites.items[first]->header.start;
        while (end < sites.count && sites.items[end]->header.start.line == start.line)
            end++;
        if (!comment_place(&copy->style, start, &offset))
            continue;
        text_add_bytes(&copy->text, content.bytes + copied, offset - copied);
        add_line_comment(copy, sites.items + first, end - first);
        copied = offset;
    }
    text_add_bytes(&copy->text, content.bytes + copied, content.length - copied);
}

static void add_line(Copy *copy, const char *line)
{
    text_addf(&copy->text, "%s%s", line, copy->style.line_end);
}

// An empty line inside the closing comment.
static void add_gap(Copy *copy)
{
    const char *open = copy->style.line_open;
    add_line(copy, arena_strndup(copy->arena, open, strlen(open) - 1));
}

// Wrapped text inside the closing comment. Lines after the first are indented by `hanging` more.
static void add_paragraph(Copy *copy, int indent, int hanging, const char *words)
{
    const CommentStyle *style = &copy->style;
    size_t width = style->width - strlen(style->line_open) - (size_t)(indent + hanging);
    Strings lines = wrap_words(copy->arena, comment_safe(copy->arena, style, words), width);
    for (size_t i = 0; i < lines.count; i++)
        add_line(copy, arena_printf(copy->arena, "%s%*s%s", style->line_open,
                                    indent + (i ? hanging : 0), "", lines.items[i]));
}

static void add_hint(Copy *copy, const Site *site, const Hint *hint)
{
    Arena *arena = copy->arena;
    const char *line = hint->at.line ? arena_printf(arena, " at line %u", hint->at.line) : "";
    add_paragraph(copy, 2, 2,
                  arena_printf(arena, "%s%s: %s%s", hint->rule, line, hint->evidence,
                               hint_suffix(arena, hint)));
    if (hint->advice && !hint->finding && !advice_reference(arena, &copy->printed, site, hint))
        add_paragraph(copy, 4, 3, arena_printf(arena, "-> %s", hint->advice));
}

static void add_site_details(Copy *copy, const Site *site)
{
    Arena *arena = copy->arena;
    add_gap(copy);
    add_paragraph(copy, 0, 0,
                  arena_printf(arena, "Line %u: %s", site->header.start.line,
                               site_headline(arena, copy->hotspots, site)));
    if (copy->hotspots->profile->kind == REPORT_SCALABILITY && !site->parent)
        add_paragraph(copy, 2, 2, site_series_text(arena, copy->hotspots, site));
    const char *caveat = caveat_or_reference(arena, &copy->printed, site);
    if (caveat)
        add_paragraph(copy, 2, 2, caveat);
    ARRAY_EACH (hint, &site->hints)
        add_hint(copy, site, *hint);
}

static bool concerns_file(const Hint *finding, const SourceFile *file)
{
    ARRAY_EACH (site, &finding->sites)
        if ((*site)->shown && (*site)->file == file)
            return true;
    return false;
}

// The closing comment: each site's figures and hints, then the findings that concern this file.
static void add_details(Copy *copy, const Sites *sites)
{
    const Text *text = &copy->text;
    if (text->length && !strchr("\r\n", text->bytes[text->length - 1]))
        add_line(copy, "");
    add_line(copy, ""); // a backslash on the last line continues into this one
    add_line(copy, copy->style.block_open);
    add_paragraph(copy, 0, 0,
                  arena_printf(copy->arena, "Annotated by ovannotate: %s.",
                               profile_text(copy->arena, copy->hotspots)));
    add_paragraph(copy, 0, 0,
                  "Seconds are those of the slowest thread, and percentages are of all CPU time.");
    ARRAY_EACH (site, sites)
        if (site_has_own_entry(*site) || (*site)->hints.count)
            add_site_details(copy, *site);
    ARRAY_EACH (finding, &copy->hotspots->hints) {
        if (concerns_file(*finding, copy->style.file)) {
            add_gap(copy);
            add_paragraph(copy, 0, 0, "Whole run:");
            add_hint(copy, NULL, *finding);
        }
    }
    add_line(copy, copy->style.block_close);
}

Bytes annotate_file(Arena *arena, const Hotspots *hotspots, const Sites *sites)
{
    Copy copy = {arena, hotspots, comment_style(sites->items[0]->file), {.arena = arena}};
    add_source(&copy, sites);
    add_details(&copy, sites);
    return (Bytes){copy.text.bytes, copy.text.length};
}
