// Estimates what a report does not state: each run's length, threads and processes, and a row's
// missing coverage. A row with 25% coverage and 2 s of wall time implies a run of 8 s.
#include "runs.h"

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

// The run's length, by least squares. Each row's wall time is its coverage times that length, but
// both are rounded, so no single row gives it well. With `wall_only`, rows without a wall time are
// left out, and otherwise theirs is estimated.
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

// The run's length from the best figures at hand: wall times; else times per thread; else, without
// any coverage, the sum of the functions. The last two are raised to the longest time of any
// thread.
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

// Gives a function that has no figures of its own the sum of its loops', which is a lower bound.
static void add_up_loops(const Rows *rows, size_t function, size_t run)
{
    Figures *sum = &rows->items[function]->figures[run];
    if (!isnan(sum->coverage) || !isnan(spread_seconds(sum, NAN)))
        return;
    for (size_t i = function + rows_count_loops(rows, function); i > function; i--) {
        const Row *loop = rows->items[i];
        const Figures *own = &loop->figures[run];
        if (loop->counts_inner_loops && (loop->parent || !loop->nesting_known))
            continue;
        if (!isnan(own->coverage))
            sum->coverage = fmin(100, fmax(sum->coverage, 0) + own->coverage);
        if (!isnan(own->wall_seconds))
            sum->wall_seconds = fmax(sum->wall_seconds, 0) + own->wall_seconds;
        sum->threads = fmax(sum->threads, own->threads);
    }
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
        for (size_t i = 0; i < rows.count; i++)
            if (rows.items[i]->kind == ROW_FUNCTION)
                add_up_loops(&rows, i, index);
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
