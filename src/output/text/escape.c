// Makes text from a report or a source safe to print.
#include "ovannotate/output/escape.h"

#include <stdint.h>
#include <string.h>

enum { LONGEST_NAME = 120 };

const char *printable(Arena *arena, const char *string)
{
    return one_line(arena, string, strlen(string), SIZE_MAX);
}

const char *short_name(Arena *arena, const char *name)
{
    return one_line(arena, name, strlen(name), LONGEST_NAME);
}

// Vim's default formats find places in `"x" 12: `, `x:12:`, `x(12):` and `x|12| `.
const char *without_places(Arena *arena, const char *text)
{
    Text safe = {.arena = arena};
    text = printable(arena, text);
    for (const char *at = text; *at; at++) {
        size_t digits = strchr(":(|", *at) ? strspn(at + 1, "0123456789") : 0;
        const char *after = at + 1 + digits;
        text_add_bytes(&safe, *at == '"' ? "'" : at, 1);
        if (digits && (*at == '(' ? starts_with(after, "):") : *after == *at))
            text_add(&safe, " ");
    }
    return text_string(&safe);
}
