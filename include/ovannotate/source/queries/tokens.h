// Reading and comparing the tokens of an outlined file. Comparisons ignore case in Fortran.
#pragma once

#include "ovannotate/source/outline.h"

// Consecutive tokens of one file, from `first` up to but not including `end`.
typedef struct {
    const Token *first, *end;
} Tokens;

// The tokens that start at or after the byte offset `start`, and before `end`.
Tokens tokens_between(const SourceFile *file, uint32_t start, uint32_t end);
Tokens tokens_of(const SourceFile *file, Range range);
Bytes token_text(const SourceFile *file, const Token *token);
// False for a comment, and for a token on a preprocessor or OpenMP line.
bool token_is_code(const Token *token);
// Whether the token is one of `words`, which spaces separate: "break return".
bool token_in(const SourceFile *file, const Token *token, const char *words);
bool token_same(const SourceFile *file, const Token *a, const Token *b);
// How many of the tokens are spelled like `wanted`; 0 when that is NULL.
size_t tokens_count_same(const SourceFile *file, Tokens tokens, const Token *wanted);
// The first of the tokens that is code and one of `words`, or NULL.
const Token *tokens_find_code(const SourceFile *file, Tokens tokens, const char *words);
// How many string literals the file has before the offset, outside directives.
long string_literals_before(const SourceFile *file, uint32_t offset);
