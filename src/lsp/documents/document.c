// Keeps a document's text, and remembers which profiled line each line came from. An edit says
// exactly which lines it leaves alone. After a line is inserted below the first of three, `origins`
// is 0, NO_LINE, 1, 2. line_diff.c works out the lines whose origin is not known.
#include "document.h"

#include "ovannotate/source/tree.h"

#include "watch.h"

#include <string.h>

// Editors hide a byte order mark.
static Bytes without_bom(Bytes content)
{
    size_t bom = bom_length(content);
    return (Bytes){content.bytes + bom, content.length - bom};
}

// Makes `text`, which lives in `arena`, the document's. Its first `head` and last `tail` lines keep
// their origins. When its code equals the profiled text's again, as after an undo, all lines do.
static void replace_text(Document *document, Arena *arena, Bytes text, size_t head, size_t tail)
{
    Buffer buffer = buffer_of(arena, text);
    size_t count = buffer.lines.count, *origins = ARENA_NEW_ARRAY(arena, size_t, count);
    bool as_profiled = document->profiled_arena && count == document->profiled.lines.count;
    for (size_t line = 0; as_profiled && line < count; line++)
        as_profiled = same_bytes(buffer_line_code(&buffer, line),
                                 buffer_line_code(&document->profiled, line));
    for (size_t line = 0; line < count; line++) {
        if (as_profiled)
            origins[line] = line;
        else if (line < head)
            origins[line] = document->origins[line];
        else if (count - line <= tail)
            origins[line] = document->origins[document->text.lines.count - (count - line)];
        else
            origins[line] = NO_LINE;
    }
    arena_destroy(document->text_arena);
    document->text_arena = arena;
    document->text = buffer;
    document->origins = origins;
    document->line_map = (LineMap){0};
    document->changed = true;
}

// Takes a copy of the text, and forgets where the lines came from.
static void replace_all_text(Document *document, Bytes text)
{
    Arena *arena = arena_create();
    replace_text(document, arena,
                 (Bytes){arena_strndup(arena, text.bytes, text.length), text.length}, 0, 0);
}

void document_set_text(Document *document, Bytes text)
{
    if (!same_bytes(text, document->text.text))
        replace_all_text(document, text);
}

// Whether the edit stays within a line, and leaves some of its code.
static bool keeps_line(const Buffer *old, Extent replaced, Bytes text)
{
    size_t line = buffer_line_at(old, replaced.start);
    size_t removed = buffer_code_index(old, replaced.end) - buffer_code_index(old, replaced.start);
    return line == buffer_line_at(old, replaced.end) && !memchr(text.bytes, '\n', text.length) &&
           !memchr(text.bytes, '\r', text.length) && removed < buffer_line_code(old, line).length;
}

void document_edit(Document *document, Extent replaced, Bytes text)
{
    const Buffer *old = &document->text;
    Arena *arena = arena_create();
    size_t rest = old->text.length - replaced.end, length = replaced.start + text.length + rest;
    char *bytes = arena_alloc(arena, length + 1, 1);
    memcpy(bytes, old->text.bytes, replaced.start);
    memcpy(bytes + replaced.start, text.bytes, text.length);
    memcpy(bytes + replaced.start + text.length, old->text.bytes + replaced.end, rest);

    size_t last = buffer_line_at(old, replaced.end), after = length - rest;
    // An edit of whole lines ends at the start of the next line, and leaves that one alone.
    bool spares_last =
        old->lines.items[last].start == replaced.end && (after == 0 || bytes[after - 1] == '\n');
    replace_text(document, arena, (Bytes){bytes, length},
                 buffer_line_at(old, replaced.start) + keeps_line(old, replaced, text),
                 old->lines.count - 1 - last + spares_last);
}

void document_set_profiled(Document *document, Bytes content)
{
    document->changed = true;
    if (content.bytes) {
        content = without_bom(content);
        if (document->profiled_arena && same_bytes(content, document->profiled.text))
            return;
    }
    arena_destroy(document->profiled_arena);
    document->profiled_arena = content.bytes ? arena_create() : NULL;
    if (content.bytes) {
        content.bytes = arena_strndup(document->profiled_arena, content.bytes, content.length);
        document->profiled = buffer_of(document->profiled_arena, content);
    }
    replace_all_text(document, document->text.text);
}

void document_read(Document *document)
{
    Arena *arena = arena_create();
    Bytes content;
    document->stamp = file_stamp(document->path);
    if (file_read(arena, document->path, SOURCE_MOST_BYTES, &content) != 0)
        content = (Bytes){"", 0};
    document_set_text(document, without_bom(content));
    arena_destroy(arena);
}

const LineMap *document_line_map(Document *document)
{
    if (!document->line_map.old) {
        document->line_map = map_lines(document->text_arena, &document->profiled, &document->text,
                                       document->origins);
        document->line_map.texts = text_pair_create(document->text_arena, document->path,
                                                    document->profiled.text, document->text.text);
    }
    return &document->line_map;
}

Document *document_create(const char *path, const char *uri)
{
    Arena *arena = arena_create();
    Document *document = ARENA_NEW(arena, Document);
    *document = (Document){
        .arena = arena, .path = arena_strdup(arena, path), .uri = arena_strdup(arena, uri)};
    replace_all_text(document, (Bytes){"", 0});
    return document;
}

void document_destroy(Document *document)
{
    arena_destroy(document->text_arena);
    arena_destroy(document->profiled_arena);
    arena_destroy(document->arena);
}
