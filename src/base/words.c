// Scans words, quotes and parentheses in NUL-terminated text.
#include "ovannotate/base/words.h"

#include <strings.h>

uint32_t hash_bytes(const char *bytes, size_t length)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = hash_step(hash, (uint8_t)bytes[i]);
    return hash;
}

size_t word_length(const char *text)
{
    size_t length = 0;
    while (is_identifier_byte(text[length]))
        length++;
    return length;
}

static bool list_has(const char *list, const char *word, size_t length,
                     int (*compare)(const char *, const char *, size_t))
{
    while (*list) {
        // The words are too short for strchr to pay.
        const char *end = list;
        while (*end && *end != ' ')
            end++;
        if ((size_t)(end - list) == length && compare(list, word, length) == 0)
            return true;
        list = *end ? end + 1 : end;
    }
    return false;
}

bool word_in_list(const char *word, size_t length, const char *list)
{
    return list_has(list, word, length, strncmp);
}

bool folded_word_in_list(const char *word, size_t length, const char *list)
{
    return list_has(list, word, length, strncasecmp);
}

const char *after_word(const char *text, const char *word)
{
    size_t length = strlen(word);
    if (strncmp(text, word, length) != 0 || is_identifier_byte(text[length]))
        return NULL;
    return skip_blanks(text + length);
}

size_t splice_length(const char *text)
{
    if (*text != '\\')
        return 0;
    const char *end = skip_blanks(text + 1);
    if (!is_line_end(*end))
        return 0;
    return (size_t)(end - text) + (end[0] == '\r' && end[1] == '\n' ? 2 : 1);
}

const char *skip_quoted(const char *quote)
{
    const char *at = quote + 1;
    while (*at && *at != *quote && !is_line_end(*at)) {
        size_t splice = splice_length(at);
        at += splice ? splice : 1 + (size_t)(at[0] == '\\' && at[1]);
    }
    return at + (*at == *quote);
}

const char *closing_parenthesis(const char *open)
{
    const char *at = open;
    for (size_t depth = 0; *at; at++) {
        depth += *at == '(';
        if (*at == ')' && --depth == 0)
            break;
    }
    return at;
}

char *lower_case_copy(Arena *arena, const char *bytes, size_t length)
{
    char *copy = arena_strndup(arena, bytes, length);
    for (size_t i = 0; i < length; i++)
        copy[i] = lower_case(copy[i]);
    return copy;
}

const char *join_scopes(Arena *arena, const char *outer, const char *inner)
{
    enum { LONGEST_SCOPE = 4096 }; // each level copies it
    if (!inner || !*inner || strlen(outer) > LONGEST_SCOPE)
        return outer;
    return *outer ? arena_printf(arena, "%s::%s", outer, inner) : inner;
}

bool word_in(const char *word, const char *list)
{
    return word_in_list(word, strlen(word), list);
}
