// Reads static_data/sources/fct_*.txt and src_*.txt, where MAQAO quotes each function and loop that
// it analysed. A file has a part like this for each source file that the code comes from:
//
//     /home/user/app/relax.c: 20 - 31
//     ----------------------------------------
//
//     20:     for (i = 0; i < n; i++) {
//     [...]
//     31:     }
//
// The parts overlap, and are joined into one excerpt for each source file.
#include "ovannotate/read/excerpts.h"

#include "ovannotate/base/files.h"
#include "ovannotate/base/set.h"
#include "ovannotate/base/words.h"
#include "ovannotate/model/profile.h"

#include <dirent.h>
#include <stdlib.h>

enum { HIGHEST_LINE = 1000000 };

typedef struct {
    Arena *arena;
    Excerpts excerpts;
    Table by_path;
    Table seen; // by excerpt and line number
} Quotes;

// `report` is an experiment, its RESULTS, a folder in RESULTS or shared, or a file in one of those.
static const char *experiment_of(Arena *arena, const char *report)
{
    const char *folder = same_string(report, "-") ? NULL : path_resolve(arena, report);
    if (!folder)
        return NULL;
    bool is_file = !is_folder(folder);
    if (is_file)
        folder = path_folder(arena, folder);
    const char *above = path_folder(arena, folder);
    if (word_in(path_base_name(above), "RESULTS shared") &&
        !is_folder(path_join(arena, folder, "RESULTS")))
        return path_folder(arena, above);
    if (same_string(path_base_name(folder), "RESULTS"))
        return above;
    return is_file ? NULL : folder;
}

// "/app/build/../src/k.c" gives "/app/src/k.c". No ".." is left to lead out of a folder.
static const char *plain_path(Arena *arena, char *path)
{
    Strings parts = {0};
    for (const char *part; (part = strsep(&path, "/"));) {
        if (same_string(part, ".."))
            parts.count -= parts.count > 0;
        else if (*part && !same_string(part, "."))
            ARRAY_PUSH(arena, &parts, part);
    }
    return arena_printf(arena, "/%s", join_strings(arena, &parts, "/"));
}

static bool is_system_header(const char *path)
{
    return starts_with(path, "/usr/include/") || strstr(path, "/include/c++/") ||
           strstr(path, "/lib/gcc/") || strstr(path, "/lib/clang/");
}

// The excerpt that the lines under this heading belong to, or NULL when they are not wanted.
static Excerpt *excerpt_under(Quotes *quotes, char *heading)
{
    char *colon = strrchr(heading, ':');
    if (!colon)
        return NULL;
    *colon = '\0';
    const char *path = plain_path(quotes->arena, heading);
    if (!path[1] || is_system_header(path))
        return NULL;
    Excerpt *excerpt = TABLE_ENTRY(quotes->arena, &quotes->by_path, Excerpt, path, strlen(path));
    if (!excerpt->path)
        ARRAY_PUSH(quotes->arena, &quotes->excerpts, excerpt);
    excerpt->path = path;
    return excerpt;
}

// Takes "20: text", and passes over any other line.
static void add_line(Quotes *quotes, Excerpt *excerpt, const char *line)
{
    char *text;
    unsigned long number = strtoul(line, &text, 10);
    if (*text != ':' || number < 1 || number > HIGHEST_LINE)
        return;
    text += text[1] == ' ' ? 2 : 1;
    uintptr_t key[] = {(uintptr_t)excerpt, number};
    if (set_add(quotes->arena, &quotes->seen, key, sizeof key))
        ARRAY_PUSH(quotes->arena, &excerpt->lines,
                   (QuotedLine){(unsigned)number,
                                arena_strndup(quotes->arena, text, strcspn(text, "\r"))});
}

static void read_quotes(Quotes *quotes, char *text)
{
    Excerpt *excerpt = NULL;
    for (char *line; (line = strsep(&text, "\n"));) {
        if (text && starts_with(text, "--------"))
            excerpt = excerpt_under(quotes, line);
        else if (excerpt)
            add_line(quotes, excerpt, line);
    }
}

static int holds_quotes(const struct dirent *entry)
{
    return (starts_with(entry->d_name, "fct_") || starts_with(entry->d_name, "src_")) &&
           ends_with(entry->d_name, ".txt");
}

static void read_quotes_in(Quotes *quotes, const char *folder)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, holds_quotes, alphasort);
    for (int i = 0; i < count; i++) {
        Arena *scratch = arena_create();
        Bytes text;
        if (!file_read(scratch, path_join(scratch, folder, entries[i]->d_name), REPORT_MOST_BYTES,
                       &text))
            read_quotes(quotes, arena_strndup(scratch, text.bytes, text.length));
        arena_destroy(scratch);
        free(entries[i]);
    }
    free((void *)entries);
}

static int by_number(const void *a, const void *b)
{
    return COMPARE(((const QuotedLine *)a)->number, ((const QuotedLine *)b)->number);
}

Excerpts excerpts_read(Context *context, const char *report)
{
    Quotes quotes = {context->arena};
    const char *experiment = experiment_of(context->arena, report);
    if (!experiment)
        return quotes.excerpts;
    read_quotes_in(&quotes, path_join(context->arena, experiment, "static_data/sources"));
    read_quotes_in(&quotes, path_join(context->arena, experiment, "sources")); // MAQAO 2.12
    // A part is empty when MAQAO did not find the source.
    ARRAY_KEEP(excerpt, &quotes.excerpts, (*excerpt)->lines.count);
    ARRAY_EACH (excerpt, &quotes.excerpts)
        ARRAY_SORT(&(*excerpt)->lines, by_number);
    return quotes.excerpts;
}
