// The page to share: one HTML file that holds its data, style and script.
#pragma once

#include "ovannotate/base/json.h"
#include "ovannotate/output/output.h"

// Appends the page. `data` is JsonDocuments.for_page, and is freed.
void page_print(const Output *output, Text *text, json_object *data);
