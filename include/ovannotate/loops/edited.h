// Parses edited C and C++ text, to learn whether it is still valid.
#pragma once

#include "ovannotate/loops/loops.h"

typedef struct {
    const SourceFile *file; // one with loops that were parsed
    Edits edits;            // in the order of the text
    // The result. An error within an edit counts as at the edit's start.
    bool is_parsed;
    ARRAY(uint32_t) errors; // offsets in the file as it is
} EditedFile;
typedef ARRAY(EditedFile *) EditedFiles;

// Parses each as the file's loops were parsed, but with OpenMP, so that directives are checked too.
void loops_parse_edited(Context *context, Toolchain *toolchain, const Tree *tree,
                        const Loops *loops, const EditedFiles *texts);
