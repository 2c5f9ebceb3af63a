// What the editor shows in the text: diagnostics under the headers, and at the ends of their lines
// inlay hints such as "#1 7.74 s, 32.7%".
#include "ovannotate/output/site_text.h"
#include "views.h"

#include <string.h>

enum { SEVERITY_WARNING = 2, SEVERITY_INFORMATION = 3 };

static json_object *view_position(View view, const Document *document, size_t offset)
{
    Cursor cursor = buffer_cursor(&document->text, offset, view.workspace->columns);
    json_object *position = json_object_new_object();
    json_set_integer(position, "line", (int64_t)cursor.line);
    json_set_integer(position, "character", (int64_t)cursor.character);
    return position;
}

json_object *view_range(View view, const Document *document, Extent extent)
{
    json_object *range = json_object_new_object();
    json_set(range, "start", view_position(view, document, extent.start));
    json_set(range, "end", view_position(view, document, extent.end));
    return range;
}

json_object *view_location(View view, const Document *document, Extent extent)
{
    json_object *location = json_object_new_object();
    json_set_string(location, "uri", document->uri);
    json_set(location, "range", view_range(view, document, extent));
    return location;
}

// The message without its closing "[rule]", since editors print the diagnostic's code there.
static const char *diagnostic_message(View view, const Marker *marker, const Diagnostic *diagnostic)
{
    const char *tag = arena_printf(view.arena, " [%s]", diagnostic->rule);
    size_t length =
        strlen(diagnostic->message) - (ends_with(diagnostic->message, tag) ? strlen(tag) : 0);
    const char *message = arena_strndup(view.arena, diagnostic->message, length);
    return arena_printf(view.arena, "%s%s",
                        marker->followed.state == FOLLOW_EDITED ? "(" EDIT_NOTE ") " : "",
                        marker_text(view.arena, marker, message));
}

Markers document_markers(View view, const Document *document)
{
    Markers markers = {0};
    if (!document || !document->profiled_arena)
        return markers;
    ARRAY_EACH (site, &view.workspace->load->hotspots->sites) {
        if (!(*site)->shown || site_document(view.workspace, *site) != document)
            continue;
        Marker marker = marker_of(view.workspace, *site);
        if (marker.followed.state != FOLLOW_GONE)
            ARRAY_PUSH(view.arena, &markers, marker);
    }
    return markers;
}

// Links an inlined loop to its hotspot, which may stand far away.
static void relate_to_hotspot(View view, json_object *diagnostic, const Marker *loop)
{
    Marker hotspot = marker_of(view.workspace, site_hotspot(loop->site));
    if (hotspot.followed.state == FOLLOW_GONE)
        return;
    json_object *related = json_push_object(json_set_array(diagnostic, "relatedInformation"));
    json_set(related, "location", view_location(view, hotspot.document, hotspot.header));
    json_set_string(related, "message",
                    arena_printf(view.arena, "#%u %s", hotspot.site->rank,
                                 site_title(view.arena, hotspot.site)));
}

static void add_diagnostic(View view, json_object *items, const Diagnostic *diagnostic)
{
    Marker marker = marker_of(view.workspace, diagnostic->site);
    if (marker.followed.state == FOLLOW_GONE)
        return;
    Extent extent = marker_part(&marker, diagnostic->range);
    // An empty range: over the whole header, it would push the hotspot's figures out of the hover.
    if (diagnostic->kind == DIAGNOSTIC_WHOLE_RUN)
        extent.start = extent.end;
    json_object *item = json_push_object(items);
    json_set(item, "range", view_range(view, marker.document, extent));
    json_set_integer(item, "severity",
                     diagnostic->kind == DIAGNOSTIC_HOTSPOT ? SEVERITY_WARNING
                                                            : SEVERITY_INFORMATION);
    json_set_string(item, "source", "ovannotate");
    json_set_string(item, "code", diagnostic->rule);
    json_set_string(item, "message", diagnostic_message(view, &marker, diagnostic));
    if (diagnostic->kind == DIAGNOSTIC_LOOP &&
        !construct_holds(site_hotspot(diagnostic->site)->construct, diagnostic->site->construct))
        relate_to_hotspot(view, item, &marker);
}

json_object *view_no_diagnostics(const char *uri)
{
    json_object *params = json_object_new_object();
    json_set_string(params, "uri", uri);
    json_set_array(params, "diagnostics");
    return params;
}

json_object *view_diagnostics(View view, const Document *document)
{
    json_object *params = view_no_diagnostics(document->uri);
    json_object *items = member(params, "/diagnostics", json_type_array);
    if (document->open)
        json_set_integer(params, "version", document->version);
    if (document->profiled_arena)
        ARRAY_EACH (diagnostic, &view.workspace->load->diagnostics)
            if (site_document(view.workspace, diagnostic->site) == document)
                add_diagnostic(view, items, diagnostic);
    return params;
}

json_object *view_inlay_hints(View view, const Document *document, Cursor start, Cursor end)
{
    json_object *hints = json_object_new_array();
    Markers markers = document_markers(view, document);
    ARRAY_EACH (marker, &markers) {
        size_t line = buffer_line_at(&document->text, marker->header.start);
        // Clients that ask line by line end a range at the start of the next line.
        if (line < start.line || line > end.line ||
            (line == end.line && line > start.line && end.character == 0))
            continue;
        const char *label = view_label(view, marker->site);
        if (marker->followed.state == FOLLOW_EDITED)
            label = arena_printf(view.arena, "%s " EDIT_NOTE, label);
        json_object *hint = json_push_object(hints);
        json_set(hint, "position",
                 view_position(view, document, document->text.lines.items[line].end));
        json_set_string(hint, "label", label);
        json_set_string(
            hint, "tooltip",
            marker_text(view.arena, marker,
                        site_headline(view.arena, view.workspace->load->hotspots, marker->site)));
        json_set_boolean(hint, "paddingLeft", true);
    }
    return hints;
}
