// Collects the source lines that the page shows, and splits each into pieces to colour. Line 3,
// `for (i = 0;`, becomes
//
//     "3": ["kfor ", "p(i = ", "l0", "p;"]
//
// where the first letter of a piece is its Style.
#include "source.h"

#include <string.h>

enum {
    WHOLE_SITE_LINES = 200, // a longer site keeps only its two ends
    HEAD_LINES = 40,
    CONTEXT_LINES = 2, // as in script/listing.js
    LINE_BYTES = 400,  // generated code may have megabytes on one line
};

// script/code.js has the same letters.
typedef enum {
    STYLE_PLAIN = 'p',
    STYLE_KEYWORD = 'k',
    STYLE_LITERAL = 'l',
    STYLE_COMMENT = 'c',
    STYLE_DIRECTIVE = 'd',
} Style;

typedef struct PageSource {
    const SourceFile *file;
    size_t index;
    bool *wanted; // by line number
} PageSource;

// Marks these lines, and a few around them, as needed by the page.
static void want_lines(PageSource *source, size_t first, size_t last)
{
    first = first > CONTEXT_LINES ? first - CONTEXT_LINES : 1;
    last += CONTEXT_LINES;
    for (size_t line = first; line <= last && line <= source->file->line_starts.count; line++)
        source->wanted[line] = true;
}

static void want_site(PageSource *source, const Site *site)
{
    size_t first = site->range.start.line, last = site->range.end.line;
    want_lines(source, first, last - first < WHOLE_SITE_LINES ? last : first + HEAD_LINES);
    want_lines(source, site->header.start.line, site->header.end.line);
    want_lines(source, last, last);
    ARRAY_EACH (hint, &site->hints) {
        if ((*hint)->at.line)
            want_lines(source, (*hint)->at.line, (*hint)->at.line);
    }
}

size_t page_sources_add(Arena *arena, PageSources *sources, const Site *site)
{
    const SourceFile *file = site->file;
    PageSource *source = TABLE_ENTRY(arena, &sources->by_file, PageSource, &file, sizeof file);
    if (!source->file) {
        *source = (PageSource){file, sources->files.count,
                               ARENA_NEW_ARRAY(arena, bool, file->line_starts.count + 1)};
        ARRAY_PUSH(arena, &sources->files, source);
    }
    want_site(source, site);
    return source->index;
}

void page_sources_add_line(PageSources *sources, const SourceFile *file, unsigned line)
{
    PageSource *source = table_find(&sources->by_file, &file, sizeof file);
    if (source)
        want_lines(source, line, line);
}

static Style token_style(const Token *token)
{
    if (token->kind == TOKEN_COMMENT)
        return STYLE_COMMENT;
    if (token->in_directive)
        return STYLE_DIRECTIVE;
    if (token->kind == TOKEN_KEYWORD)
        return STYLE_KEYWORD;
    return token->kind == TOKEN_LITERAL ? STYLE_LITERAL : STYLE_PLAIN;
}

// Fills `styles` with a Style for each of `length` bytes from offset `start`. Lines are painted in
// order, and `*next` remembers the first token that may reach the next one.
static void paint(const Outline *outline, size_t *next, size_t start, size_t length, char *styles)
{
    const Token *tokens = outline->tokens.items;
    size_t count = outline->tokens.count;
    while (*next < count && tokens[*next].offset + tokens[*next].length <= start)
        ++*next;
    memset(styles, STYLE_PLAIN, length);
    for (size_t i = *next; i < count && tokens[i].offset < start + length; i++) {
        size_t from = tokens[i].offset > start ? tokens[i].offset - start : 0;
        for (size_t at = from; at < length && start + at < tokens[i].offset + tokens[i].length;
             at++)
            styles[at] = (char)token_style(&tokens[i]);
    }
}

static json_object *piece(char style, const char *bytes, size_t length)
{
    char text[LINE_BYTES + 2];
    text[0] = style;
    for (size_t i = 0; i < length; i++)
        text[1 + i] = bytes[i] ? bytes[i] : '\xff'; // a NUL becomes U+FFFD, like any bad byte
    text[1 + length] = '\0';
    return json_string(text);
}

static json_object *line_pieces(Arena *arena, const SourceFile *file, unsigned number, size_t *next)
{
    Bytes line = source_line(file, number);
    json_object *pieces = json_object_new_array();
    if (!line.length)
        return pieces;
    size_t length = line.length < LINE_BYTES ? line.length : LINE_BYTES;
    char styles[LINE_BYTES];
    paint(file->outline, next, (size_t)(line.bytes - file->content.bytes), length, styles);
    for (size_t from = 0, to = 0; from < length; from = to) {
        // Blanks look the same in any style, so they need no piece of their own.
        while (to < length && (styles[to] == styles[from] || line.bytes[to] == ' '))
            to++;
        json_object_array_add(pieces, piece(styles[from], line.bytes + from, to - from));
    }
    if (length < line.length) {
        const char *rest = arena_printf(arena, " ... %zu more bytes", line.length - length);
        json_object_array_add(pieces, piece(STYLE_COMMENT, rest, strlen(rest)));
    }
    return pieces;
}

static json_object *wanted_lines(Arena *arena, const PageSource *source)
{
    json_object *lines = json_object_new_object();
    size_t next_token = 0;
    for (unsigned line = 1; line <= source->file->line_starts.count; line++)
        if (source->wanted[line])
            json_set(lines, arena_printf(arena, "%u", line),
                     line_pieces(arena, source->file, line, &next_token));
    return json_freeze(lines);
}

json_object *page_sources_json(Arena *arena, const PageSources *sources)
{
    json_object *files = json_object_new_array();
    ARRAY_EACH (source, &sources->files)
        json_object_array_add(files, wanted_lines(arena, *source));
    return files;
}
