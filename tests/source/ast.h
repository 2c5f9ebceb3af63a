// Holds an outline against libclang's AST, which is the truth wherever the file parses.
#pragma once

#include "ovannotate/base/text.h"
#include "ovannotate/source/outline.h"

typedef struct {
    size_t agreed[CONSTRUCT_DIRECTIVE]; // by kind
    Text differences;                   // one on each line
} Comparison;

// Adds the functions, lambdas and loops of an outlined file: where each starts, and its last line.
// False, with nothing added, unless `main_file` parses without error and is or includes the file.
bool compare_with_ast(Comparison *comparison, const SourceFile *file, const SourceFile *main_file,
                      const Strings *flags);
