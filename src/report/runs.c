#include "runs.h"

#include "ovannotate/base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double most_threads(const Rows *rows, size_t run)
{
    double most = NAN;
    ARRAY_EACH (row, rows)
        most = fmax(most, (*row)->figures[run].threads);
    return most > 0 ? most : NAN;
}

// The row's CPU time spread over all of the run's threads, which is what its wall time is when
// every thread lives as long as the run.
static double spread_seconds(const Figures *figures, double run_threads)
{
    if (!isnan(figures->wall_seconds))
        return figures->wall_seconds;
    double each = isnan(figures->mean_seconds) ? figures->max_seconds : figures->mean_seconds;
    double share = figures->threads / run_threads;
    return isnan(share) ? each : each * share;
}

// Wall time is coverage times the run's length. Both are rounded, so fit the line through all rows.
static double fit_seconds(const Rows *rows, size_t run, double run_threads, bool wall_only)
{
    double products = 0, squares = 0;
    ARRAY_EACH (row, rows) {
        const Figures *figures = &(*row)->figures[run];
        double seconds = wall_only ? figures->wall_seconds : spread_seconds(figures, run_threads);
        if (!isnan(seconds) && figures->coverage > 0) {
            products += seconds * figures->coverage;
            squares += figures->coverage * figures->coverage;
        }
    }
    return squares > 0 ? 100 * products / squares : NAN;
}

static double estimate_seconds(const Rows *rows, size_t run, double run_threads)
{
    double seconds = fit_seconds(rows, run, run_threads, true);
    if (!isnan(seconds))
        return seconds;
    seconds = fit_seconds(rows, run, run_threads, false);
    double total = NAN, longest = NAN;
    ARRAY_EACH (row, rows) {
        const Figures *figures = &(*row)->figures[run];
        double spread = spread_seconds(figures, run_threads);
        if ((*row)->kind == ROW_FUNCTION && !isnan(spread))
            total = fmax(total, 0) + spread;
        longest = fmax(longest, figures->max_seconds);
    }
    return fmax(isnan(seconds) ? total : seconds, longest);
}

static void complete_figures(Figures *figures, const Run *run)
{
    double spread = spread_seconds(figures, run->threads);
    if (isnan(figures->coverage) && !isnan(spread))
        figures->coverage = run->seconds > 0 ? fmin(100, 100 * spread / run->seconds) : 0;
}

static double stated_processes(const Run *run)
{
    static const char label[] = "Number processes:";
    const char *found = run->settings ? strcasestr(run->settings, label) : NULL;
    long count = found ? strtol(found + strlen(label), NULL, 10) : 0;
    return count > 0 ? (double)count : NAN;
}

// Runs that all differ in size are a scalability study; any others are compared as equals.
static ReportKind kind_by_threads(const Reading *reading)
{
    for (size_t a = 0; a < reading->run_count; a++)
        for (size_t b = 0; b < a; b++)
            if (!islessgreater(reading_run(reading, a)->threads, reading_run(reading, b)->threads))
                return REPORT_COMPARISON;
    return REPORT_SCALABILITY;
}

void runs_complete(Reading *reading)
{
    Rows rows = reading_rows(reading);
    for (size_t index = 0; index < reading->run_count; index++) {
        Run *run = reading_run(reading, index);
        if (isnan(run->threads))
            run->threads = most_threads(&rows, index);
        if (isnan(run->seconds))
            run->seconds = estimate_seconds(&rows, index, run->threads);
        if (isnan(run->processes))
            run->processes = stated_processes(run);
        // A later run's description lists only what differs from the first.
        if (isnan(run->processes) && run->settings)
            run->processes = stated_processes(reading_run(reading, 0));
        ARRAY_EACH (row, &rows)
            complete_figures(&(*row)->figures[index], run);
    }
    if (reading->run_count == 1)
        reading->kind = REPORT_SINGLE;
    else if (reading->kind == REPORT_SINGLE)
        reading->kind = kind_by_threads(reading);
}

// A path's components from the last to the first, the last without its extension.
static Strings components_backwards(Arena *arena, const char *path)
{
    Strings components = {0};
    char *copy = arena_strdup(arena, same_string(path, "-") ? "stdin" : path);
    char *dot = strrchr(copy, '.');
    if (dot && dot > path_base_name(copy) && is_regular_file(path))
        *dot = '\0';
    for (char *slash; (slash = strrchr(copy, '/')); *slash = '\0')
        if (slash[1])
            ARRAY_PUSH(arena, &components, slash + 1);
    if (*copy || !components.count)
        ARRAY_PUSH(arena, &components, copy);
    return components;
}

static const char *component_at(const Strings *components, size_t depth)
{
    return depth < components->count ? components->items[depth] : NULL;
}

// How many components at their ends all paths share: "gcc/report.txt" and "icx/report.txt", one.
static size_t shared_depth(const Strings *paths, size_t count)
{
    for (size_t depth = 0; depth < paths[0].count; depth++)
        for (size_t i = 1; i < count; i++)
            if (!same_string(component_at(&paths[i], depth), paths[0].items[depth]))
                return depth;
    return 0;
}

// The last component that tells the reports apart, with its folder where that is still needed.
static const char **report_labels(Arena *arena, const Profile *profile)
{
    size_t count = profile->reports.count;
    Strings *paths = ARENA_NEW_ARRAY(arena, Strings, count);
    for (size_t i = 0; i < count; i++)
        paths[i] = components_backwards(arena, profile->reports.items[i].path);
    size_t depth = shared_depth(paths, count);
    const char **labels = ARENA_NEW_ARRAY(arena, const char *, count);
    Table namesakes = {0};
    for (size_t i = 0; i < count; i++) {
        labels[i] = paths[i].items[depth < paths[i].count ? depth : 0];
        void **first = table_slot_string(arena, &namesakes, labels[i]);
        *first = *first ? (void *)&namesakes : (void *)&paths[i];
    }
    for (size_t i = 0; i < count; i++) {
        const char *folder = component_at(&paths[i], depth + 1);
        if (folder && table_find_string(&namesakes, labels[i]) == &namesakes &&
            !same_string(profile->reports.items[i].path, profile->reports.items[!i].path))
            labels[i] = arena_printf(arena, "%s/%s", folder, labels[i]);
    }
    return labels;
}

static void make_unique(Arena *arena, Table *taken, Run *run)
{
    const char *name = run->name;
    size_t *uses = table_find_string(taken, name);
    while (uses && table_find_string(taken, run->name))
        run->name = arena_printf(arena, "%s#%zu", name, ++*uses + 1);
    *table_slot_string(arena, taken, run->name) = ARENA_NEW(arena, size_t);
}

void runs_name(Arena *arena, Profile *profile)
{
    const char **labels = profile->reports.count > 1 ? report_labels(arena, profile) : NULL;
    Table taken = {0};
    ARRAY_EACH (run, &profile->runs) {
        if (labels && profile->reports.items[run->report].run_count == 1)
            run->name = labels[run->report];
        else if (labels)
            run->name = arena_printf(arena, "%s:%s", labels[run->report], run->name);
        make_unique(arena, &taken, run);
    }
}
