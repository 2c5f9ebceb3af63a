// A source file's bytes and lines.
#include "index.h"

#include <errno.h>
#include <string.h>

// Like git and grep, take a NUL near the start for the sign of a binary file.
enum { BINARY_PROBE_BYTES = 8000 };

static bool is_binary(Bytes content)
{
    return memchr(content.bytes, 0,
                  content.length < BINARY_PROBE_BYTES ? content.length : BINARY_PROBE_BYTES);
}

// 0, or an errno: EILSEQ for a binary file.
static int fetch_content(Arena *arena, const SourceFile *file, Bytes *content)
{
    *content = file->content;
    int error = content->bytes ? 0 : file_read(arena, file->location, SOURCE_MOST_BYTES, content);
    if (error)
        return error;
    if (content->length > SOURCE_MOST_BYTES)
        return EFBIG;
    return is_binary(*content) ? EILSEQ : 0;
}

bool source_peek(Arena *scratch, const SourceFile *file, Bytes *content)
{
    return !file->unreadable && fetch_content(scratch, file, content) == 0;
}

uint32_t bom_length(Bytes content)
{
    return content.length >= 3 && memcmp(content.bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

// As for compilers, a line ends in LF, CR LF or a lone CR.
static void find_lines(Arena *arena, SourceFile *file)
{
    const char *bytes = file->content.bytes, *end = bytes + file->content.length;
    const char *at = bytes + bom_length(file->content);
    do {
        ARRAY_PUSH(arena, &file->line_starts, (uint32_t)(at - bytes));
        at += strcspn(at, "\r\n");
        while (at < end && !*at)
            at += 1 + strcspn(at + 1, "\r\n");
        at += at[0] == '\r' && at[1] == '\n';
    } while (at < end && ++at < end);
}

static void warn_unreadable(Context *context, const SourceFile *file, int error)
{
    if (error == EFBIG)
        context_warn(context, file->location, 0, "left out: larger than the limit of %d MiB",
                     SOURCE_MOST_BYTES >> 20);
    else if (error == EILSEQ)
        context_warn(context, file->location, 0, "left out: binary or UTF-16, not source text");
    else
        context_warn(context, file->location, 0, "left out: %s",
                     error == EINVAL ? "not a regular file" : strerror(error));
}

bool source_load(Context *context, SourceFile *file)
{
    if (file->unreadable || file->line_starts.count)
        return !file->unreadable;
    Bytes content;
    int error = fetch_content(context->arena, file, &content);
    if (error) {
        file->unreadable = true;
        warn_unreadable(context, file, error);
        return false;
    }
    file->content = content;
    find_lines(context->arena, file);
    return true;
}

Bytes source_line(const SourceFile *file, unsigned line)
{
    if (line == 0 || line > file->line_starts.count)
        return (Bytes){"", 0};
    const char *bytes = file->content.bytes;
    size_t start = file->line_starts.items[line - 1];
    size_t end =
        line < file->line_starts.count ? file->line_starts.items[line] : file->content.length;
    while (end > start && (bytes[end - 1] == '\n' || bytes[end - 1] == '\r'))
        end--;
    return (Bytes){bytes + start, end - start};
}

Position source_position(const SourceFile *file, uint32_t offset)
{
    const uint32_t *starts = file->line_starts.items;
    if (!file->line_starts.count || offset < starts[0])
        return (Position){offset, 1, 1};
    size_t low = 0, high = file->line_starts.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (starts[middle] <= offset)
            low = middle;
        else
            high = middle;
    }
    return (Position){offset, (uint32_t)low + 1, offset - starts[low] + 1};
}

bool source_is_fortran(const SourceFile *file)
{
    return file->language == LANGUAGE_FORTRAN_FREE || file->language == LANGUAGE_FORTRAN_FIXED;
}
