// One `path:line:column: warning|note: text` line for each finding, as compilers print them.
#include "writers.h"

#include <ctype.h>
#include <string.h>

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

// As it is, so that it opens, unless it would break the line or steer a terminal.
static void add_path(Text *text, const char *path)
{
    for (; *path; path++)
        text_add_bytes(text, iscntrl((unsigned char)*path) ? "?" : path, 1);
}

bool write_quickfix(const Output *output, Text *text)
{
    Arena *arena = output->context->arena;
    Findings findings = findings_list(arena, output->hotspots);
    ARRAY_EACH (finding, &findings) {
        const SourceFile *file = finding->site->file;
        add_path(text, file->location);
        text_addf(text, ":%u:%u: %s: %s\n", finding->range.start.line,
                  position_column(file, finding->range.start, output->options->columns),
                  finding_severity(finding), without_places(arena, finding->message));
    }
    return true;
}
