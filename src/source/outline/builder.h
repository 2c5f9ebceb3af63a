// Collects what a language's scanner finds in one file, and turns it into an outline.
#pragma once

#include "ovannotate/base/table.h"
#include "preprocessor/arms.h"

// Where a piece of code is: its bytes in the file, and its #if arm. `order` grows in the order in
// which the compiler meets the pieces. It tells apart the pieces of one macro's expansion, which
// share their bytes.
typedef struct {
    uint32_t start, end;
    uint32_t order, arm;
} Place;

typedef struct {
    Arena *arena;   // for the outline
    Arena *scratch; // for what only the scanner needs
    SourceFile *file;
    Outline *outline;
    Conditionals conditionals;
    Table known; // kind and order -> Draft
    ARRAY(struct Draft *) drafts;
    unsigned too_deep_line; // where the nesting first passed the limit, or 0
} Builder;

Builder builder_create(Arena *arena, SourceFile *file);
// Notes the #if arm, macro or include of the preprocessor line that has this line number.
void builder_read_preprocessor_line(Builder *builder, const PreprocessorLine *line,
                                    unsigned number);
// Adds a construct that begins at `first`. If an earlier pass added one of this kind with this
// header, returns that one.
Construct *builder_open(Builder *builder, ConstructKind kind, Place first, Place header);
// Makes the construct reach at least to `last`.
void builder_extend(Builder *builder, Construct *construct, Place last);
Range builder_range(const Builder *builder, uint32_t start, uint32_t end);
void builder_note_too_deep(Builder *builder, Place place);
// Nests the constructs, hands the outline to the file and frees the scratch memory.
void builder_finish(Builder *builder);
