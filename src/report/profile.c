#include "ovannotate/profile.h"

#include "readers.h"
#include "runs.h"

#include <math.h>

static const Figures absent = {NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, {0}};

Figures figures_absent(void)
{
    return absent;
}

bool figures_present(const Figures *figures)
{
    return !isnan(figures->coverage);
}

const Figures *row_figures(const Profile *profile, const Row *row, size_t run)
{
    const Report *report = &profile->reports.items[row->report];
    bool own = run >= report->first_run && run - report->first_run < report->run_count;
    return own ? &row->figures[run - report->first_run] : &absent;
}

static bool read_report(Reading *reading, const char *path)
{
    Bytes text;
    return reading_load_stream(reading, path, &text) && read_text_table(reading, text.bytes);
}

Profile *profile_read(Context *context, const Strings *paths)
{
    Profile *profile = ARENA_NEW(context->arena, Profile);
    if (!paths->count) {
        context_fail(context, NULL, 0, "no report was given");
        return NULL;
    }
    ARRAY_EACH (path, paths) {
        Reading reading = {context,
                           arena_create(),
                           profile,
                           *path,
                           .first_run = profile->runs.count,
                           .first_row = profile->rows.count};
        bool read = read_report(&reading, *path) && reading_finish(&reading, *path);
        arena_destroy(reading.scratch);
        if (!read)
            return NULL;
    }
    profile->kind = paths->count > 1 ? REPORT_COMPARISON : profile->reports.items[0].kind;
    runs_name(context->arena, profile);
    return profile;
}
