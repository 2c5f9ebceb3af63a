// Fixes as a unified diff, byte for byte as `patch` and `git apply` need it.
#pragma once

#include "ovannotate/base/text.h"
#include "ovannotate/model/fix.h"

// The `---` and `+++` lines.
void diff_add_names(Text *text, const char *path);
// The hunks of fixes that do not conflict. Each is headed by the title of its first fix.
void diff_add_hunks(Text *text, const SourceFile *file, const Fixes *fixes);
