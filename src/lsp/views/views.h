// What the client is shown. Each view is a new JSON value, in the workspace's position encoding.
#pragma once

#include "workspace.h"

#define EDIT_NOTE "before your edit"

typedef struct {
    Arena *arena; // for scratch
    const Workspace *workspace;
} View;

// The parameters of publishDiagnostics.
json_object *view_diagnostics(View view, const Document *document);
json_object *view_no_diagnostics(const char *uri);
json_object *view_inlay_hints(View view, const Document *document, Cursor start, Cursor end);
typedef struct {
    bool markdown;
    bool beside_diagnostics; // the client shows those at the cursor in the same hover
} HoverStyle;
// NULL away from the header of a site.
json_object *view_hover(View view, const Document *document, Cursor cursor, HoverStyle style);
// The fixes of the hints and loops on those lines. `document` may be NULL.
json_object *view_code_actions(View view, const Document *document, Cursor start, Cursor end);
// The hotspots as symbols, for a query that is empty or starts with "#".
json_object *view_symbols(View view, const char *query);
// The answer to ovannotate/hotspots.
json_object *view_hotspots(View view);

// The sites that stand in the document, in rank order. None is gone.
typedef ARRAY(Marker) Markers;
Markers document_markers(View view, const Document *document);
json_object *view_range(View view, const Document *document, Extent extent);
json_object *view_location(View view, const Document *document, Extent extent);

// A message that names the editor's settings where it had options.
const char *editor_words(Arena *arena, const char *message);
// The same for a warning or an error, with a short path.
const char *view_problem(View view, const Problem *problem);
// A text about the marker's site, in which each "line 12" has the number that the line has now.
const char *marker_text(Arena *arena, const Marker *marker, const char *message);
// "#1 7.74 s, 32.7%", or in a comparison each run's time: "#1 7.74 s → 4.10 s".
const char *view_label(View view, const Site *site);
