// Turns the command line's texts into the editor's. Its user has settings in place of options, and
// counts lines in the text as it is now.
#include "views.h"

#include "ovannotate/base/words.h"
#include "ovannotate/output/run_table.h"
#include "ovannotate/output/site_text.h"

#include <stdlib.h>

// The longer of two that start alike comes first.
static const char *const REPLACEMENTS[][2] = {
    {"under --src .,", "in the workspace,"},
    {"under --src .;", "in the workspace;"},
    {"under --src ", "under "},
    {"check --src, or use --map", "check the setting ovannotate.sources"},
    {"the --src folder", "this folder of ovannotate.sources"},
    {"give --profiled-at REV, or touch", "touch"},
    {"--src", "the setting ovannotate.sources"},
};

const char *editor_words(Arena *arena, const char *message)
{
    Text text = {.arena = arena};
    for (const char *at = message; *at;) {
        size_t i = 0;
        while (i < COUNT_OF(REPLACEMENTS) && !starts_with(at, REPLACEMENTS[i][0]))
            i++;
        if (i < COUNT_OF(REPLACEMENTS)) {
            text_add(&text, REPLACEMENTS[i][1]);
            at += strlen(REPLACEMENTS[i][0]);
        } else {
            text_add_bytes(&text, at++, 1);
        }
    }
    if (strstr(text_string(&text), " --"))
        text_add(&text, " (options go in the setting ovannotate.arguments)");
    return text_string(&text);
}

const char *view_problem(View view, const Problem *problem)
{
    Problem shortened = *problem;
    const char *candidates = strstr(problem->cause, " (candidates: "); // they are for --map
    if (candidates)
        shortened.cause =
            arena_strndup(view.arena, problem->cause, (size_t)(candidates - problem->cause));
    if (problem->file && *problem->file == '/')
        shortened.file = settings_short_path(view.arena, &view.workspace->settings, problem->file);
    return editor_words(view.arena, problem_text(view.arena, &shortened));
}

// "line 12 of util.c" is about another file, or about the report.
static bool names_another_file(const char *after, const Marker *marker)
{
    after += strspn(after, "-0123456789");
    return starts_with(after, " of ") &&
           !starts_with(after + strlen(" of "), path_base_name(marker->site->file->path));
}

// Adds the number that the line has now, and returns what follows the old one.
static const char *add_line_number(Text *text, const Marker *marker, const char *number)
{
    char *end;
    size_t line = follow_line(document_line_map(marker->document), strtoul(number, &end, 10) - 1);
    if (line == NO_LINE)
        text_addf(text, "%.*s (" EDIT_NOTE ")", (int)(end - number), number);
    else
        text_addf(text, "%zu", line + 1);
    return end;
}

const char *marker_text(Arena *arena, const Marker *marker, const char *message)
{
    Text text = {.arena = arena};
    for (const char *at = message; *at;) {
        bool starts_word = at == message || !is_identifier_byte(at[-1]);
        size_t length = !starts_word                ? 0
                        : starts_with(at, "line ")  ? 5
                        : starts_with(at, "lines ") ? 6
                                                    : 0;
        if (!length || !is_digit(at[length]) || names_another_file(at + length, marker)) {
            text_add_bytes(&text, at++, 1);
            continue;
        }
        text_add_bytes(&text, at, length);
        at = add_line_number(&text, marker, at + length);
        size_t link = *at == '-' ? 1 : length == 6 && starts_with(at, " and ") ? 5 : 0;
        if (link && is_digit(at[link])) {
            text_add_bytes(&text, at, link);
            at = add_line_number(&text, marker, at + link);
        }
    }
    return text_string(&text);
}

const char *view_label(View view, const Site *site)
{
    const Hotspots *hotspots = view.workspace->load->hotspots;
    if (hotspots->profile->kind != REPORT_COMPARISON || hotspots->run_chosen)
        return site_label(view.arena, site);
    Text text = {.arena = view.arena};
    if (!site->parent)
        text_addf(&text, "#%u ", site->rank);
    for (size_t run = 0, shown = 0; run < hotspots->profile->runs.count; run++) {
        const char *time = figures_present(&site->figures[run])
                               ? site_run_time(view.arena, hotspots, site, run)
                               : "absent";
        if (run_is_representative(hotspots->profile, run))
            text_addf(&text, "%s%s", shown++ ? " → " : "", time);
    }
    return text_string(&text);
}
