// The run-difference rule. For each hotspot of a comparison it takes the fastest and the slowest
// run, and reports a difference that neither noise nor moved work explains. 8.0 s against 10.0 s,
// each with a deviation of 0.2 s, gives "25% longer" and a gain of 2.0 s.
#include "rules.h"

#include "ovannotate/source/queries/calls.h"
#include "ovannotate/symbols/origin.h"

#include <math.h>

#define LEAST_PERCENT 5.0
// MAQAO prints coverage to hundredths of a percent.
#define COVERAGE_STEP 0.01

static const char rule_name[] = "run-difference";

// The runs that are compared for one site, and its first run, which is the baseline of --fail-on.
typedef struct {
    size_t first, fast, slow;
} Pair;

// How far a run's time can be off: the threads' own spread, and the rounding of an estimate.
static double noise_in(const Review *review, const Site *site, size_t run)
{
    const Figures *figures = &site->figures[run];
    double rounding = isnan(figures->max_seconds) && figures->coverage > 0
                          ? seconds_in(review, site, run) * COVERAGE_STEP / figures->coverage
                          : 0;
    return fmax(0, figures->deviation_seconds) + rounding;
}

// Finds the site's fastest and slowest run; false when they are the same. A run that gives the
// slowest thread's time is never compared with one that gives only a mean, as it would always lose.
static bool find_pair(const Review *review, const Site *site, Pair *pair)
{
    const Profile *profile = review->hotspots->profile;
    bool any = false;
    for (size_t run = 0; run < profile->runs.count; run++) {
        if (!(seconds_in(review, site, run) > 0) || !run_is_representative(profile, run))
            continue;
        if (!any)
            *pair = (Pair){run, run, run};
        else if (isnan(site->figures[run].max_seconds) !=
                 isnan(site->figures[pair->first].max_seconds))
            continue;
        pair->fast =
            seconds_in(review, site, run) < seconds_in(review, site, pair->fast) ? run : pair->fast;
        pair->slow =
            seconds_in(review, site, run) > seconds_in(review, site, pair->slow) ? run : pair->slow;
        any = true;
    }
    return any && pair->fast != pair->slow;
}

// The time that the fast run did not save but spends elsewhere: in library calls that its compiler
// made of loops, or in functions that only the slow build inlined.
static double moved_seconds(const Review *review, const Site *site, const Pair *pair)
{
    const Hotspots *hotspots = review->hotspots;
    const Profile *profile = hotspots->profile;
    double in_libraries = 0, in_callees = 0;
    ARRAY_EACH (unplaced, &hotspots->unplaced) {
        const Row *row = unplaced->row;
        if (row->kind == ROW_FUNCTION && unplaced->reason == UNPLACED_LIBRARY &&
            !row_is_waiting(row))
            in_libraries += fmax(0, row_figures(profile, row, pair->fast)->wall_seconds) -
                            fmax(0, row_figures(profile, row, pair->slow)->wall_seconds);
    }
    ARRAY_EACH (other, &hotspots->ranked)
        if ((*other)->kind == SITE_FUNCTION && !figures_present(&(*other)->figures[pair->slow]) &&
            count_calls_to(site->construct, (*other)->construct, NULL))
            in_callees += fmax(0, seconds_in(review, *other, pair->fast));
    return fmax(0, in_libraries) + in_callees;
}

static const char *run_text(const Review *review, const Site *site, size_t run, bool with_threads)
{
    Arena *arena = review->arena;
    double threads = site->figures[run].threads;
    return arena_printf(
        arena, "%s in %s%s", format_seconds(arena, seconds_in(review, site, run)),
        run_at(review, run)->name,
        with_threads ? arena_printf(arena, " on %.0f thread%s", threads, plural(threads)) : "");
}

static void check_site(Review *review, Site *site)
{
    Arena *arena = review->arena;
    Pair pair = {0};
    if (!find_pair(review, site, &pair))
        return;
    double fast = seconds_in(review, site, pair.fast), slow = seconds_in(review, site, pair.slow),
           first = seconds_in(review, site, pair.first);
    double difference = slow - fast, percent = 100 * difference / fast,
           asked = review->options->difference_percent;
    if (percent < (asked > 0 ? fmin(asked, LEAST_PERCENT) : LEAST_PERCENT) ||
        difference <= noise_in(review, site, pair.fast) + noise_in(review, site, pair.slow) ||
        !(difference >= LEAST_SHARE * run_at(review, pair.slow)->seconds) ||
        moved_seconds(review, site, &pair) >= difference / 2)
        return;
    bool other_threads =
        fabs(review->threading[pair.fast].team - review->threading[pair.slow].team) >
        0.1 * review->threading[pair.slow].team;
    // When the first of several reports is the slow one, that gain has been made already.
    bool improved = pair.slow == pair.first &&
                    run_at(review, pair.slow)->report != run_at(review, pair.fast)->report;
    const char *by = percent < 100 ? arena_printf(arena, "%.0f%% longer", percent)
                                   : arena_printf(arena, "%.1f times as long", slow / fast);
    hint_add(
        arena, &site->hints,
        (Hint){
            .rule = rule_name,
            .brief = arena_printf(arena, "%s in %s than in %s", by, run_at(review, pair.slow)->name,
                                  run_at(review, pair.fast)->name),
            .evidence = arena_printf(
                arena, "it takes %s and %s, a difference beyond the spread of its threads",
                run_text(review, site, pair.slow, other_threads),
                run_text(review, site, pair.fast, other_threads)),
            .advice =
                other_threads || improved
                    ? NULL
                    : "compare the two builds' sources, options and vectorization remarks for it",
            .gain_seconds = other_threads || improved ? NAN : difference,
            .slowdown_percent = 100 * ((pair.slow == pair.first ? fast : slow) - first) / first});
}

void run_difference_check(Review *review)
{
    ARRAY_EACH (site, &review->hotspots->ranked)
        if ((*site)->shown && (*site)->share >= 100 * LEAST_SHARE &&
            review->hotspots->profile->kind == REPORT_COMPARISON)
            check_site(review, *site);
}

const Rule run_difference_rule = {
    .name = rule_name,
    .summary = "A hotspot takes clearly longer in one run of a comparison than in another.",
    .description =
        "Fires when its slowest and fastest runs differ by at least 5%, by more than their two "
        "deviations together, and by at least 1% of the run. It stays silent when the faster run "
        "spends half of the difference in libraries or in functions that the other build inlined. "
        "The gain is the difference. As a gate it only trips when a later run is slower than the "
        "first, so give the baseline first.",
    .before = "# the slower build\nifx -O2 -qopenmp kernels.f90\n",
    .after = "# with the target that the faster build had\nifx -O2 -xHost -qopenmp kernels.f90\n",
};
