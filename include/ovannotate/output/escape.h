// Makes text from a report or a source safe to print, so that it stays text wherever it is shown.
#pragma once

#include "ovannotate/base/text.h"

// Valid UTF-8 on one line, without control characters.
const char *printable(Arena *arena, const char *string);
// The same, with a long C++ name cut short.
const char *short_name(Arena *arena, const char *name);
// Printable, and changed so that no editor takes it for a place: "k.c:12:" becomes "k.c: 12:".
const char *without_places(Arena *arena, const char *text);
// "/my app/k.c" gives "file:///my%20app/k.c". A relative path gives a relative URI.
const char *path_to_uri(Arena *arena, const char *path);

typedef enum {
    // GitHub or GitLab, where the text may stand in a table and `$` starts a formula.
    MARKDOWN_REVIEW,
    // Some editors show the backslashes, so `a[i] * b` gets none. The text must not start a line.
    MARKDOWN_EDITOR,
} MarkdownReader;
// Printable text, escaped so that it makes no emphasis, code, link, HTML or mention.
const char *markdown_escape(Arena *arena, const char *text, MarkdownReader reader);
