// --format github: workflow commands for GitHub Actions.
//
//     ::warning file=k.c,line=1,endLine=1,col=6,endColumn=7,title=Hotspot #1::#1 function f: ...
//
// A step may show only ten warnings and ten notices. So a site's hints are further lines of its own
// command. Hotspots are the warnings; loops and findings about the whole run are the notices.
#include "annotations.h"
#include "ovannotate/output/escape.h"
#include "ovannotate/output/positions.h"

#include <string.h>
#include <unistr.h>

enum { MOST_OF_A_LEVEL = 10, LONGEST_MESSAGE_BYTES = 4000 };

// One line of the output: an annotation, and the hints that follow it in the list.
typedef struct {
    const Annotation *lead;
    size_t hint_count; // the annotations that follow it
} Command;
typedef ARRAY(Command) Commands;

// Control characters and the `special` ones become %XX.
static void add_escaped(Text *text, const char *string, const char *special)
{
    for (const char *at = valid_utf8(text->arena, string, strlen(string)); *at; at++) {
        if ((unsigned char)*at < ' ' || strchr(special, *at))
            text_addf(text, "%%%02X", (unsigned)*at);
        else
            text_add_bytes(text, at, 1);
    }
}

// The lead's message and a line for each hint, cut between two characters if it is too long.
static const char *command_message(Arena *arena, const Command *command)
{
    Text text = {.arena = arena};
    text_add(&text, command->lead->diagnostic.message);
    for (size_t i = 1; i <= command->hint_count; i++) {
        const Diagnostic *diagnostic = &command->lead[i].diagnostic;
        const Hint *hint = diagnostic->hint;
        const char *line = "";
        if (hint->at.line || diagnostic->site != command->lead->diagnostic.site)
            line = arena_printf(arena, " at line %u",
                                hint->at.line ? hint->at.line : diagnostic->range.start.line);
        text_addf(&text, "\n%s%s: %s", hint->rule, line,
                  printable(arena, hint_message(arena, hint)));
    }
    if (text.length <= LONGEST_MESSAGE_BYTES)
        return text_string(&text);
    const uint8_t *start = (const uint8_t *)text.bytes;
    const uint8_t *torn = u8_check(start, LONGEST_MESSAGE_BYTES);
    return arena_printf(arena, "%.*s...", torn ? (int)(torn - start) : LONGEST_MESSAGE_BYTES,
                        text.bytes);
}

static void add_command(Text *text, const char *level, const Command *command)
{
    Arena *arena = text->arena;
    const Diagnostic *diagnostic = &command->lead->diagnostic;
    const Site *site = diagnostic->site;
    text_addf(text, "::%s file=", level);
    add_escaped(text, command->lead->path, "%:,");
    text_addf(text, ",line=%u,endLine=%u,col=%u,endColumn=%u,title=", diagnostic->range.start.line,
              diagnostic->range.end.line,
              position_column(site->file, diagnostic->range.start, UNIT_UTF16),
              position_column(site->file, diagnostic->range.end, UNIT_UTF16));
    add_escaped(
        text,
        diagnostic->hint
            ? arena_printf(arena, "Whole run: %s", diagnostic->rule)
            : arena_printf(arena, "%s #%u", site->parent ? "Hot loop of" : "Hotspot", site->rank),
        "%:,");
    text_add(text, "::");
    add_escaped(text, command_message(arena, command), "%");
    text_add(text, "\n");
}

// Findings about the whole run first, then loops, the hottest first.
static int by_importance(const void *left, const void *right)
{
    const Annotation *a = ((const Command *)left)->lead, *b = ((const Command *)right)->lead;
    if (a->diagnostic.kind != b->diagnostic.kind)
        return a->diagnostic.kind == DIAGNOSTIC_WHOLE_RUN ? -1 : 1;
    int hotter =
        a->diagnostic.hint ? 0 : COMPARE(b->diagnostic.site->seconds, a->diagnostic.site->seconds);
    return hotter ? hotter : COMPARE(a->order, b->order);
}

// Prints the first `most` commands, and returns how many are left out.
static size_t add_commands(Text *text, const char *level, const Commands *commands, size_t most)
{
    size_t count = commands->count < most ? commands->count : most;
    for (size_t i = 0; i < count; i++)
        add_command(text, level, &commands->items[i]);
    return commands->count - count;
}

static void add_left_out(Text *text, size_t hotspots, size_t loops)
{
    text_add(text, "::notice title=ovannotate::Left out ");
    if (hotspots)
        text_addf(text, "%zu cooler hotspot%s%s", hotspots, plural((double)hotspots),
                  loops ? " and " : "");
    if (loops)
        text_addf(text, "%zu cooler loop%s", loops, plural((double)loops));
    text_add(text, ", as GitHub shows only ten annotations of a level. --format markdown and "
                   "--format sarif have room for more.\n");
}

bool write_github(const Output *output, Text *text)
{
    Arena *arena = output->context->arena;
    Annotations annotations = review_annotations(output);
    Commands warnings = {0}, notices = {0};
    for (size_t i = 0; i < annotations.count; i++) {
        Command command = {&annotations.items[i], 0};
        for (; i + 1 < annotations.count &&
               annotations.items[i + 1].diagnostic.kind == DIAGNOSTIC_HINT;
             i++)
            command.hint_count++;
        Commands *level =
            command.lead->diagnostic.kind == DIAGNOSTIC_HOTSPOT ? &warnings : &notices;
        ARRAY_PUSH(arena, level, command);
    }
    ARRAY_SORT(&notices, by_importance);
    bool all_fit = warnings.count <= MOST_OF_A_LEVEL && notices.count <= MOST_OF_A_LEVEL;
    size_t hotspots_left = add_commands(text, "warning", &warnings, MOST_OF_A_LEVEL);
    size_t loops_left = add_commands(text, "notice", &notices, MOST_OF_A_LEVEL - !all_fit);
    if (!all_fit)
        add_left_out(text, hotspots_left, loops_left);
    return true;
}
