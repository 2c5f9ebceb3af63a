// What the page needs beside the JSON document. script/data.d.ts lists the fields.
#pragma once

#include "ovannotate/json.h"
#include "ovannotate/output.h"

json_object *page_view(const Output *output);
