// The verdict of a comparison: each run against the first. 20.0 s after 10.0 s is slower by 100%,
// and 10.1 s is a tie. shifts.c says where the difference is, and hints_by_run.c which hints
// differ.
#include "comparing.h"

#include "ovannotate/model/precision.h"

#include <math.h>

// Two executions of one binary commonly differ by this much.
#define TIE_PERCENT 2.0

size_t baseline_run(const Profile *profile)
{
    size_t run = 0;
    while (!run_is_representative(profile, run))
        run++;
    return run;
}

bool runs_differ(const Run *a, const Run *b, double least_percent)
{
    return 100 * fabs(a->seconds - b->seconds) >= least_percent * fmin(a->seconds, b->seconds) &&
           run_difference_is_reliable(a, b);
}

static Comparison compare(const Review *review, size_t baseline, size_t run)
{
    const Run *before = run_at(review, baseline), *after = run_at(review, run);
    Comparison comparison = {baseline, run, OUTCOME_UNKNOWN, NAN};
    if (!(before->seconds > 0 && after->seconds > 0))
        return comparison;
    double asked = review->options->difference_percent;
    comparison.percent = 100 * (after->seconds - before->seconds) / before->seconds;
    comparison.outcome =
        !runs_differ(before, after, asked > 0 ? fmin(asked, TIE_PERCENT) : TIE_PERCENT)
            ? OUTCOME_TIE
        : comparison.percent > 0 ? OUTCOME_SLOWER
                                 : OUTCOME_FASTER;
    find_shifts(review, &comparison);
    return comparison;
}

void hints_compare_runs(Context *context, const HintOptions *options, Loops *loops,
                        Hotspots *hotspots)
{
    const Profile *profile = hotspots->profile;
    if (profile->kind != REPORT_COMPARISON)
        return;
    Review review = {context->arena, options, hotspots, threading_by_run(context->arena, hotspots),
                     loops};
    size_t baseline = baseline_run(profile);
    for (size_t run = baseline + 1; run < profile->runs.count; run++)
        if (run_is_representative(profile, run))
            ARRAY_PUSH(context->arena, &hotspots->comparisons, compare(&review, baseline, run));
    if (loops)
        compare_hints(&review);
}
