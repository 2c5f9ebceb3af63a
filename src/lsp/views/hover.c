// The hover over a site's header: its figures, a table of its runs, and its hints.
//
//     **#1 function f, lines 1-6**: 5.00 s on the slowest of 8 threads, 50.0% of CPU time
//
//     run    slowest  CPU time  threads
//     run_0   5.00 s     50.0%        8
//
//     **RULE**: EVIDENCE; ADVICE
#include "ovannotate/output/escape.h"
#include "ovannotate/output/run_table.h"
#include "ovannotate/output/site_text.h"
#include "views.h"

typedef struct {
    Text text;
    bool markdown;
    const Hotspots *hotspots;
} Hover;

static void add_text(Hover *hover, const char *text)
{
    Arena *arena = hover->text.arena;
    text = printable(arena, text);
    text_add(&hover->text, hover->markdown ? markdown_escape(arena, text, MARKDOWN_EDITOR) : text);
}

// "**heading**: text". The heading comes first, so no text from a report can start a Markdown
// block.
static void add_paragraph(Hover *hover, const char *heading, const char *text)
{
    const char *bold = hover->markdown ? "**" : "";
    text_addf(&hover->text, "%s%s", hover->text.length ? "\n\n" : "", bold);
    add_text(hover, heading);
    text_addf(&hover->text, "%s: ", bold);
    add_text(hover, text);
}

// The table goes in a code block, so that its columns line up in every editor.
static void add_runs(Hover *hover, const Site *site)
{
    text_addf(&hover->text, hover->markdown ? "\n\n```text\n%s\n```" : "\n\n%s",
              site_runs_table(hover->text.arena, hover->hotspots, site));
}

// "#1 function f, lines 1-6". An edited site has no lines, since its end is not known.
static const char *site_heading(Arena *arena, const Marker *marker)
{
    const Site *site = marker->site;
    const char *title = site_title(arena, site);
    title = site->parent ? arena_printf(arena, "%s of #%u", title, site->rank)
                         : arena_printf(arena, "#%u %s", site->rank, title);
    if (marker->followed.state != FOLLOW_INTACT)
        return title;
    const Buffer *text = &marker->document->text;
    size_t length = marker->followed.old_code.end - marker->followed.old_code.start;
    size_t first = buffer_code_line(text, marker->followed.new_code) + 1;
    size_t last = buffer_code_line(text, marker->followed.new_code + length - 1) + 1;
    return first == last ? title : arena_printf(arena, "%s, lines %zu-%zu", title, first, last);
}

static void add_hints(Hover *hover, const Site *site)
{
    Arena *arena = hover->text.arena;
    ARRAY_EACH (entry, &site->hints) {
        const Hint *hint = *entry;
        const char *message = hint_message(arena, hint);
        if (hint->finding)
            message = arena_printf(arena, "%s. In the whole run: %s", hint->evidence,
                                   hint_message(arena, hint->finding));
        add_paragraph(hover, hint->rule, message);
    }
}

static void add_site(Hover *hover, const Marker *marker)
{
    Arena *arena = hover->text.arena;
    const Site *site = marker->site;
    add_paragraph(hover, site_heading(arena, marker),
                  site_figures_text(arena, hover->hotspots, site));
    if (marker->followed.state == FOLLOW_EDITED)
        add_paragraph(hover, "edited", "these figures and hints are from " EDIT_NOTE);
    const char *caveat = site_caveat(arena, site);
    if (caveat)
        add_paragraph(hover, "note", caveat);
    add_runs(hover, site);
    add_hints(hover, site);
}

json_object *view_hover(View view, const Document *document, Cursor cursor, bool markdown)
{
    Markers markers = document_markers(view, document);
    if (!markers.count)
        return NULL;
    Hover hover = {{.arena = view.arena}, markdown, view.workspace->load->hotspots};
    size_t offset = buffer_offset(&document->text, cursor, view.workspace->columns);
    const Marker *first = NULL;
    ARRAY_EACH (marker, &markers) {
        if (marker->header.start <= offset && offset <= marker->header.end) {
            first = first ? first : marker;
            add_site(&hover, marker);
        }
    }
    if (!first)
        return NULL;
    json_object *result = json_object_new_object(), *contents = json_set_object(result, "contents");
    json_set_string(contents, "kind", markdown ? "markdown" : "plaintext");
    json_set_string(contents, "value", text_string(&hover.text));
    json_set(result, "range", view_range(view, document, first->header));
    return result;
}
