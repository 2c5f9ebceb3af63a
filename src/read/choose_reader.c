// Tells each input's layout from its content, and hands it to that layout's reader:
//
//     a folder of perf's recordings             read_ranks
//     any other folder                          read_folder
//     a file that starts with "PERFILE2"        read_recording
//     text that starts with "{"                 read_stored
//     HTML with a table                         read_page
//     CSV with LProf's "function_name" column   read_lprof_table, or read_folder for its folder
//     any other text                            read_text_table
#include "ovannotate/read/read.h"

#include "ovannotate/base/text.h"
#include "ovannotate/symbols/image.h"
#include "readers.h"
#include "runs.h"

#include <string.h>

static bool is_page(const char *text)
{
    return strstr(text, "</table>") ||
           (*text == '<' && (strcasestr(text, "<html") || strcasestr(text, "<table")));
}

static bool is_named_like_lprof(const char *path)
{
    const char *name = path_base_name(path);
    return same_string(name, "lprof_functions.csv") || same_string(name, "lprof_loops.csv");
}

// A file's content decides how it is read; its name only tells whether files beside it belong to
// the same report.
static bool read_text(Reading *reading, const Input *input, const char *path)
{
    Bytes text;
    if (!reading_load_input(reading, input, &text))
        return false;
    const char *start = text.bytes + strspn(text.bytes, " \t\r\n");
    const char *folder = !same_string(path, "-") && is_regular_file(path)
                             ? path_folder(reading->scratch, path)
                             : NULL;
    if (*start == '{')
        return read_stored(reading, &text, path);
    bool read;
    if (is_page(start))
        read = read_page(reading, &text, folder);
    else if (!is_lprof_table(reading->scratch, text.bytes))
        read = read_text_table(reading, text.bytes);
    else if (folder && is_named_like_lprof(path))
        read = read_folder(reading, folder);
    else
        read = read_lprof_table(reading, text.bytes);
    return read && reading_add_report(reading, path);
}

// A recording that strayed into a MAQAO experiment does not change what that is.
static bool is_experiment(Arena *arena, const char *folder)
{
    static const char *const parts[] = {"RESULTS", "OTTER", "fcts_and_loops.html", "functions.html",
                                        "lprof_functions.csv"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (path_resolve(arena, path_join(arena, folder, parts[i])))
            return true;
    return false;
}

static bool read_any_folder(Reading *reading, const char *folder)
{
    Strings ranks = is_experiment(reading->scratch, folder)
                        ? (Strings){0}
                        : recordings_in(reading->scratch, folder);
    if (!ranks.count)
        return read_folder(reading, folder);
    return images_are_supported(reading->context, folder) && read_ranks(reading, folder, &ranks);
}

// Adds the report or reports at `path` to the profile.
static bool read_input(Reading *reading, const char *path)
{
    if (!same_string(path, "-") && is_folder(path))
        return read_any_folder(reading, path) && reading_add_report(reading, path);
    Input input;
    if (!reading_open(reading, path, &input))
        return false;
    bool read = is_recording(&input)
                    ? images_are_supported(reading->context, reading->file) &&
                          read_recording(reading, &input) && reading_add_report(reading, path)
                    : read_text(reading, &input, path);
    input_close(&input);
    return read;
}

Profile *profile_read(Context *context, const Strings *paths)
{
    if (!paths->count) {
        context_fail(context, NULL, 0, "no report was given");
        return NULL;
    }
    Profile *profile = ARENA_NEW(context->arena, Profile);
    size_t *run_ends = ARENA_NEW_ARRAY(context->arena, size_t, paths->count);
    for (size_t i = 0; i < paths->count; i++) {
        Reading reading = {context,
                           arena_create(),
                           profile,
                           paths->items[i],
                           .first_run = profile->runs.count,
                           .first_row = profile->rows.count};
        bool read = read_input(&reading, paths->items[i]);
        arena_destroy(reading.scratch);
        if (!read)
            return NULL;
        run_ends[i] = profile->runs.count;
    }
    profile->kind = profile->reports.count > 1 ? REPORT_COMPARISON : profile->reports.items[0].kind;
    runs_name(context->arena, profile, paths, run_ends);
    return profile;
}
