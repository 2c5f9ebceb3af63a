#include "profile_rules.h"

#include "ovannotate/base/text.h"

#include <math.h>

static bool is_figure(double value)
{
    return isnan(value) || (isfinite(value) && value >= 0);
}

static const char *broken_by_runs(const Profile *profile)
{
    size_t next = 0;
    ARRAY_EACH (report, &profile->reports) {
        if (report->first_run != next || !report->run_count)
            return "the reports divide the runs among them";
        next += report->run_count;
    }
    if (next != profile->runs.count)
        return "each run has a report";
    ARRAY_EACH (run, &profile->runs) {
        if (!is_figure(run->seconds) || !is_figure(run->threads) || !is_figure(run->processes))
            return "a run's figures are unknown, or finite and not negative";
        for (const Run *earlier = profile->runs.items; earlier < run; earlier++)
            if (same_string(earlier->name, run->name))
                return "run names are unique";
    }
    return NULL;
}

static const char *broken_by_figures(const Figures *figures)
{
    const double values[] = {figures->coverage,          figures->max_seconds,
                             figures->wall_seconds,      figures->mean_seconds,
                             figures->min_seconds,       figures->threads,
                             figures->deviation_seconds, figures->deviation_coverage};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (!is_figure(values[i]))
            return "a row's figures are unknown, or finite and not negative";
    return NULL;
}

static const char *broken_by_loop(const Row *loop, const Row *before, const Row *next)
{
    if (!before || !loop->function ||
        (before != loop->function && before->function != loop->function))
        return "a function is followed by its loops";
    if (loop->parent && (loop->parent->index >= loop->index || !loop->parent->has_children ||
                         loop->parent->function != loop->function))
        return "a parent comes before its children, in their function";
    if (loop->has_children && (!next || next->parent != loop))
        return "the next row is the first child";
    if (!same_string(loop->module, loop->function->module))
        return "a loop has its function's module";
    return NULL;
}

static const char *broken_by_row(const Profile *profile, size_t index)
{
    Row *const *rows = profile->rows.items;
    const Row *row = rows[index];
    if (row->index != index || row->report >= profile->reports.count)
        return "a row knows its place";
    if (!row->name || !row->full_name || !row->module)
        return "a row has a name and a module";
    ARRAY_EACH (span, &row->spans)
        if (!span->path || !*span->path)
            return "a span has a path";
    const char *broken = NULL;
    for (size_t run = 0; !broken && run < profile->runs.count; run++)
        broken = broken_by_figures(row_figures(profile, row, run));
    if (broken || row->kind == ROW_FUNCTION)
        return broken;
    return broken_by_loop(row, index ? rows[index - 1] : NULL,
                          index + 1 < profile->rows.count ? rows[index + 1] : NULL);
}

const char *profile_broken_rule(const Profile *profile)
{
    const char *broken = broken_by_runs(profile);
    for (size_t i = 0; !broken && i < profile->rows.count; i++)
        broken = broken_by_row(profile, i);
    return broken;
}
