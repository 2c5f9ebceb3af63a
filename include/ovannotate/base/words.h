// Small tests on words and white space, for everything that scans text.
#pragma once

#include "ovannotate/base/text.h"

#include <stdint.h>
#include <string.h>

static inline bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\f' || byte == '\v';
}

static inline bool is_line_end(char byte)
{
    return byte == '\n' || byte == '\r';
}

static inline bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

// Unlike strchr, false for NUL.
static inline bool is_one_of(char byte, const char *set)
{
    return byte && strchr(set, byte);
}

static inline char lower_case(char byte)
{
    return byte >= 'A' && byte <= 'Z' ? (char)(byte - 'A' + 'a') : byte;
}

static inline const char *skip_blanks(const char *at)
{
    while (is_blank(*at))
        at++;
    return at;
}

static inline uint32_t hash_step(uint32_t hash, uint8_t byte)
{
    return hash * 101 + byte;
}

uint32_t hash_bytes(const char *bytes, size_t length);
// The length of the identifier or number that the text starts with.
size_t word_length(const char *text);
// Whether the word is one of those in `list`, which spaces separate.
bool word_in_list(const char *word, size_t length, const char *list);
// The same for a NUL-terminated word.
bool word_in(const char *word, const char *list);
// The same in any letter case; the list is in lower case.
bool folded_word_in_list(const char *word, size_t length, const char *list);
// If the text starts with that whole word, returns what follows it and any blanks; otherwise NULL.
// after_word("define  N 4", "define") is "N 4", and after_word("defined", "define") is NULL.
const char *after_word(const char *text, const char *word);
// A splice is a backslash and a line end, which joins two lines of C. Returns the length of the one
// that the text starts with, or 0.
size_t splice_length(const char *text);
// Just past the closing quote, or the end of the line if there is none.
const char *skip_quoted(const char *quote);
// The parenthesis that closes the one at `open`, or the string's end.
const char *closing_parenthesis(const char *open);
char *lower_case_copy(Arena *arena, const char *bytes, size_t length);
// "outer::inner", where either may be empty and `inner` may be NULL.
const char *join_scopes(Arena *arena, const char *outer, const char *inner);
