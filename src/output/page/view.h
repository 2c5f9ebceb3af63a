// What the page needs beside the JSON document. script/data.d.ts lists the fields.
#pragma once

#include "ovannotate/base/json.h"
#include "ovannotate/output/output.h"

json_object *page_view(const Output *output);
