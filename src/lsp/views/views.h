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
// NULL away from the header of a site.
json_object *view_hover(View view, const Document *document, Cursor cursor, bool markdown);
// The hotspots as symbols, for a query that is empty or starts with "#".
json_object *view_symbols(View view, const char *query);
// The answer to ovannotate/hotspots.
json_object *view_hotspots(View view);

// The sites that stand in the document, in rank order. None is gone.
typedef ARRAY(Marker) Markers;
Markers document_markers(View view, const Document *document);
json_object *view_range(View view, const Document *document, Extent extent);
json_object *view_location(View view, const Document *document, Extent extent);
