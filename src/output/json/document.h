// The result as JSON, for hotspots.json and for the page.
#pragma once

#include "ovannotate/base/json.h"
#include "ovannotate/output/output.h"

// The caller owns both. Their members are frozen: they can be printed, but not inspected.
typedef struct {
    json_object *stored;   // all of hotspots.json
    json_object *for_page; // the same without the sites' `rows`, `findings` and `hidden`
} JsonDocuments;

// Builds the documents that are asked for, in one pass over the sites. Any other is NULL.
JsonDocuments json_documents(const Output *output, bool stored, bool for_page);
