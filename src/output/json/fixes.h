// A fix as JSON: in our own document, and in SARIF.
#pragma once

#include "ovannotate/base/json.h"
#include "ovannotate/model/fix.h"

// The `fix` of a hint. NULL gives null.
json_object *fix_value(Arena *arena, const Fix *fix);
// Adds `fixes` to a result. `path` is the file's, from the repository's root.
void add_sarif_fix(Arena *arena, json_object *result, const char *path, const Fix *fix);
