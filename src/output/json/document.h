// The result as JSON, for hotspots.json and for the page.
#pragma once

#include "ovannotate/base/json.h"
#include "ovannotate/output/output.h"

// The caller owns both, until json_print() frees them. Their members are frozen: they can be
// printed, but not inspected.
typedef struct {
    json_object *full;     // for --format json and hotspots.json
    json_object *for_page; // the same without the sites' `rows`, `findings` and `hidden`
} JsonDocuments;

typedef enum { JSON_FULL = 1, JSON_FOR_PAGE = 2 } JsonKinds;
// Builds the documents that are asked for, in one pass over the sites. Any other is NULL.
JsonDocuments json_documents(const Output *output, JsonKinds wanted);
