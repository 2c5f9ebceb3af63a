// What holds for every outline, whatever the bytes. The tests and the fuzz targets share it.
#pragma once

#include "ovannotate/source/outline.h"

// The first rule that the file's outline breaks, or NULL.
const char *outline_fault(Arena *scratch, const SourceFile *file);
// A file that is in no folder.
SourceFile *add_file_in_memory(Context *run, Tree *tree, const char *path, const char *bytes,
                               size_t length);
