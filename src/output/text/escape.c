// Makes text from a report or a source safe to print.
#include "ovannotate/output/escape.h"

#include <ctype.h>
#include <libxml/parser.h> // xmlFree, whose own header differs between versions
#include <libxml/uri.h>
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

// Vim's default error formats find places in `"x" 12: `, `x:12:`, `x(12):` and `x|12| `. A single
// quote for the double one, and a space before the number, stop each of them from matching.
const char *without_places(Arena *arena, const char *text)
{
    Text safe = {.arena = arena};
    text = printable(arena, text);
    for (const char *at = text; *at; at++) {
        size_t plain = strcspn(at, ":(|\"");
        text_add_bytes(&safe, at, plain);
        if (!*(at += plain))
            break;
        size_t digits = *at != '"' ? strspn(at + 1, "0123456789") : 0;
        const char *after = at + 1 + digits;
        text_add_bytes(&safe, *at == '"' ? "'" : at, 1);
        if (digits && (*at == '(' ? starts_with(after, "):") : *after == *at))
            text_add(&safe, " ");
    }
    return text_string(&safe);
}

// Whether the byte at `at`, in the text that begins at `start`, could be read as markup.
static bool needs_backslash(const char *start, const char *at, MarkdownReader reader)
{
    if (*at == '_') // inside a word it is no emphasis
        return at == start || !isalnum((unsigned char)at[-1]) || !isalnum((unsigned char)at[1]);
    bool makes_link =
        starts_with(at, "://") || (at - start >= 3 && strncasecmp(at - 3, "www.", 4) == 0);
    if (makes_link || strchr("\\`~", *at))
        return true;
    if (reader == MARKDOWN_REVIEW)
        return strchr("*<&[]>|$", *at);
    if (strchr("*<&", *at)) // with spaces around them, these are plain operators
        return at[1] != ' ' || (*at == '*' && (at == start || at[-1] != ' '));
    return *at == '@' || (*at == '(' && at > start && at[-1] == ']');
}

const char *markdown_escape(Arena *arena, const char *text, MarkdownReader reader)
{
    Text safe = {.arena = arena};
    for (const char *at = text; *at; at++) {
        text_add(&safe, needs_backslash(text, at, reader) ? "\\" : "");
        text_add_bytes(&safe, at, 1);
        // No backslash stops @name or #12 from becoming a link. An invisible word joiner does.
        if (reader == MARKDOWN_REVIEW &&
            (*at == '@' || (*at == '#' && isdigit((unsigned char)at[1]))))
            text_add(&safe, "&#8288;");
    }
    return text_string(&safe);
}

const char *path_to_uri(Arena *arena, const char *path)
{
    xmlChar *escaped = xmlURIEscapeStr((const xmlChar *)path, (const xmlChar *)"/");
    const char *uri = arena_printf(arena, "%s%s", *path == '/' ? "file://" : "", (char *)escaped);
    xmlFree(escaped);
    return uri;
}
