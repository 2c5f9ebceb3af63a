// Statements, joined from their lines. Blanks mean nothing in fixed form, so both forms are read
// without them: `DO 10 I = 1, N` is "do10i=1,n".
#pragma once

#include "lexer.h"
#include "ovannotate/base/words.h"

typedef struct {
    // In lower case, with a lone quote for a string. A directive's is what follows the sentinel,
    // with its blanks.
    const char *text;
    const uint32_t *offsets;  // in the file, of each byte of the text
    const uint32_t *partners; // for an opening bracket the index of the closing one, or of the NUL
    size_t length;
    Place place; // with its label or sentinel
    uint32_t label;
    bool is_directive;
} Statement;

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
// Past the byte, or past all that it encloses.
const char *statement_skip(const Statement *statement, const char *at);
// The first of those bytes from `at` on that is outside brackets, or the text's end.
const char *statement_find(const Statement *statement, const char *at, const char *bytes);

// What follows the prefix, or NULL when the text does not start with it.
static inline const char *after_prefix(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return *text == *prefix && strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

static inline size_t name_length(const char *text)
{
    return *text >= 'a' && *text <= 'z' ? word_length(text) : 0;
}
