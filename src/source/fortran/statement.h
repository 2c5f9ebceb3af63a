// Joins lines into statements.
#pragma once

#include "lexer.h"
#include "ovannotate/source/fortran.h"

typedef struct {
    Builder *builder;
    const Lines *lines;
    size_t line;
    uint32_t token; // where to go on after a semicolon, else 0
    Text text;
    ARRAY(uint32_t) offsets, partners, open;
} StatementReader;

// The next one in this pass's arms. It lasts until the next call.
bool statement_read(StatementReader *reader, Statement *statement);
// The place of the text from `start` up to `end`, which must not be empty.
Place statement_place(const Statement *statement, const char *start, const char *end);

static inline Place whole_place(const Statement *statement)
{
    return (Place){statement->start, statement->end, statement->start, statement->arm};
}
