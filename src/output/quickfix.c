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

static void add_line(const Output *output, Text *text, const Finding *finding)
{
    const SourceFile *file = finding->site->file;
    add_path(text, file->location);
    text_addf(text, ":%u:%u: %s: %s\n", finding->range.start.line,
              position_column(file, finding->range.start, output->options->columns),
              finding_severity(finding), without_places(text->arena, finding->message));
}

// The list is in order of time, so the largest gain may be far down it.
static void add_gains(const Output *output, Text *text, const Finding *first)
{
    Arena *arena = text->arena;
    Gains gains = largest_gains(arena, output->hotspots);
    if (!gains.count || (gains.count == 1 && gains.items[0].hint == site_main_hint(first->site)))
        return;
    Strings parts = {0};
    ARRAY_EACH (gain, &gains) {
        const char *where =
            gain->site ? arena_printf(arena, "in #%u", gain->site->rank) : "overall";
        ARRAY_PUSH(arena, &parts,
                   arena_printf(arena, "%s %s (%s)",
                                format_seconds(arena, gain->hint->gain_seconds), where,
                                gain->hint->brief));
    }
    Finding note = {FINDING_WHOLE_RUN, first->site, .range = first->range};
    note.message = arena_printf(arena, "whole run: largest gains, as estimated: %s",
                                join_strings(arena, &parts, "; "));
    add_line(output, text, &note);
}

bool write_quickfix(const Output *output, Text *text)
{
    Findings findings = findings_list(output->context->arena, output->hotspots);
    ARRAY_EACH (finding, &findings) {
        add_line(output, text, finding);
        if (finding == findings.items)
            add_gains(output, text, finding);
    }
    return true;
}
