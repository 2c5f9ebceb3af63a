// The scaling rule. For each hotspot of a scalability report, it compares the speed-up with the
// growth in threads:
//
//     threads    1       8      16
//     time       40 s    6 s    5.5 s     speed-up 7.3 of 16, so efficiency 0.45; flat from 8 on
//
// Several balanced hotspots that scale poorly also make one finding.
#include "rules.h"

#include "ovannotate/model/precision.h"

#include <math.h>

#define POOR_EFFICIENCY 0.7
// The curve is flat from a run on when the largest run is less than this fraction faster. The
// fraction is scaled down when the largest run has fewer than twice the threads.
#define FLAT 0.25
// If no run takes less than this fraction of the smallest run's time, the problem may grow with the
// threads (weak scaling).
#define WEAK_SCALING 0.85

static const char rule_name[] = "scaling";

// How one site scales. `base` is the run with the fewest threads, and `top` the one it is ranked
// by.
typedef struct {
    size_t base, top;
    size_t flat_from; // `top` when the curve never flattens
    double speedup, ideal;
} Curve;

static double team(const Review *review, size_t run)
{
    return review->threading[run].team;
}

// Fills in the curve. False when there is no smaller run, or the runs may do unequal work. It uses
// the slowest thread's times, because MAQAO's own efficiency hides imbalance.
static bool measure(const Review *review, const Site *site, Curve *curve)
{
    const Profile *profile = review->hotspots->profile;
    const Report *report = &profile->reports.items[run_at(review, site->run)->report];
    size_t top = site->run, end = report->first_run + report->run_count;
    *curve = (Curve){.base = top, .top = top, .flat_from = top};
    bool may_be_weak = true;
    for (size_t run = report->first_run; report->kind == REPORT_SCALABILITY && run < end; run++) {
        if (!seconds_are_reliable(seconds_in(review, site, run), run_at(review, run)) ||
            !(team(review, run) < team(review, top)))
            continue;
        curve->base = team(review, run) < team(review, curve->base) ? run : curve->base;
        double gained = seconds_in(review, site, run) / site->seconds - 1,
               possible = team(review, top) / team(review, run) - 1;
        // The possible gain counts up to a doubling, or every run far below the top would look
        // flat.
        if (gained < FLAT * fmin(possible, 1) && team(review, run) < team(review, curve->flat_from))
            curve->flat_from = run;
    }
    for (size_t run = report->first_run; run < end; run++)
        may_be_weak &=
            !(run_at(review, run)->seconds < WEAK_SCALING * run_at(review, curve->base)->seconds);
    curve->speedup = seconds_in(review, site, curve->base) / site->seconds;
    curve->ideal = team(review, top) / team(review, curve->base);
    // The runs did the same work if the GFLOPS grew no more than the time fell.
    double base_rate = site->figures[curve->base].gflops;
    bool same_work = base_rate > 0 && site->figures[top].gflops / base_rate < 1.25 * curve->speedup;
    return curve->base != top && (!may_be_weak || same_work);
}

static const char saturated_advice[] =
    "more threads help little, so move less data: fuse passes over the same arrays, block for "
    "the cache, or use smaller types";
static const char general_advice[] = "look for memory traffic, false sharing, atomics and critical "
                                     "sections, and for too little work for each thread";

// The part of the evidence that says from where the curve is flat, or "".
static const char *flat_text(const Review *review, const Site *site, const Curve *curve)
{
    double before = site->figures[curve->flat_from].gflops,
           after = site->figures[curve->top].gflops;
    if (curve->flat_from == curve->top)
        return "";
    const char *rates = before > 0 && after > 0
                            ? arena_printf(review->arena, ", %.3g and %.3g GFLOPS", before, after)
                            : "";
    return arena_printf(review->arena, ", and flat from %.0f thread%s on (%s there%s)",
                        team(review, curve->flat_from), plural(team(review, curve->flat_from)),
                        format_seconds(review->arena, seconds_in(review, site, curve->flat_from)),
                        rates);
}

// Whether the site scales at first and then stops, with balanced threads. That is how a shared
// resource such as memory bandwidth shows.
static bool is_saturated(const Site *site, const Curve *curve)
{
    return curve->flat_from != curve->top && curve->flat_from != curve->base &&
           site->figures[curve->top].deviation_seconds < 0.05 * site->seconds;
}

static void add_hint(Review *review, Site *site, const Curve *curve, bool imbalanced)
{
    Arena *arena = review->arena;
    double efficiency = curve->speedup / curve->ideal;
    hint_add(
        arena, &site->hints,
        (Hint){.rule = rule_name,
               .brief = arena_printf(arena, "efficiency %.2f%s", efficiency,
                                     curve->flat_from == curve->top
                                         ? ""
                                         : arena_printf(arena, ", flat from %.0f thread%s",
                                                        team(review, curve->flat_from),
                                                        plural(team(review, curve->flat_from)))),
               .evidence = arena_printf(
                   arena, "%.0f threads are %.1f times as fast as %.0f, an efficiency of %.2f%s",
                   team(review, curve->top), curve->speedup, team(review, curve->base), efficiency,
                   flat_text(review, site, curve)),
               .advice = imbalanced                  ? "even out its threads' work first"
                         : is_saturated(site, curve) ? saturated_advice
                                                     : general_advice,
               .lost_seconds = imbalanced ? 0 : site->seconds * (1 - efficiency)});
}

// The largest fraction by which a saturated site is faster in its own run than in the run `from`.
static double most_gained(const Review *review, const Sites *sites, size_t from)
{
    double most = 0;
    ARRAY_EACH (site, sites) {
        Curve curve;
        measure(review, *site, &curve);
        if (is_saturated(*site, &curve))
            most = fmax(most, seconds_in(review, *site, from) / (*site)->seconds - 1);
    }
    return most;
}

// Sums up the balanced hotspots that scale poorly.
static void add_finding(Review *review, const Sites *sites)
{
    Arena *arena = review->arena;
    double least = 1, most = 0, seconds = 0, lost = 0, flat_from = 0;
    size_t saturated = 0, flat_run = 0;
    Curve curve = {0};
    ARRAY_EACH (site, sites) {
        measure(review, *site, &curve);
        least = fmin(least, curve.speedup / curve.ideal);
        most = fmax(most, curve.speedup / curve.ideal);
        seconds += (*site)->seconds;
        lost += (*site)->seconds * (1 - curve.speedup / curve.ideal);
        saturated += is_saturated(*site, &curve);
        if (is_saturated(*site, &curve) && team(review, curve.flat_from) > flat_from) {
            flat_run = curve.flat_from;
            flat_from = team(review, flat_run);
        }
    }
    bool shared_resource = 2 * saturated > sites->count;
    Text evidence = {.arena = arena};
    text_addf(&evidence,
              "%zu hotspots, with %s of the run's %s, have an efficiency of only %.2f to %.2f on "
              "%.0f threads",
              sites->count,
              format_seconds(arena, fmin(seconds, run_at(review, curve.top)->seconds)),
              format_seconds(arena, run_at(review, curve.top)->seconds), least, most,
              team(review, curve.top));
    if (shared_resource)
        text_addf(&evidence,
                  "; %s gain at most %.0f%% past %.0f threads though their threads are balanced, "
                  "which suggests a saturated resource such as memory bandwidth",
                  saturated == sites->count ? "they"
                                            : arena_printf(arena, "%zu of them", saturated),
                  ceil(100 * most_gained(review, sites, flat_run)), flat_from);
    add_shared_finding(
        review,
        (Hint){
            .rule = rule_name,
            .brief =
                shared_resource
                    ? arena_printf(
                          arena,
                          "%zu hotspots fall short of perfect scaling, most flat past %.0f threads",
                          sites->count, flat_from)
                    : arena_printf(arena, "%zu hotspots fall short of perfect scaling",
                                   sites->count),
            .evidence = text_string(&evidence),
            .advice = shared_resource ? saturated_advice : general_advice,
            .lost_seconds = lost,
            .sites = *sites});
}

void scaling_check(Review *review)
{
    Sites balanced = {0};
    ARRAY_EACH (each, &review->hotspots->ranked) {
        Site *site = *each;
        Curve curve;
        if (!site->shown || !seconds_are_reliable(site->seconds, run_at(review, site->run)) ||
            !figures_are_reliable(&site->figures[site->run], run_at(review, site->run)) ||
            runs_serially(review, &site->figures[site->run], site->run) ||
            !measure(review, site, &curve))
            continue;
        double efficiency = curve.speedup / curve.ideal;
        double lost = site->seconds * (1 - efficiency);
        if (!(efficiency < POOR_EFFICIENCY) ||
            !seconds_are_reliable(lost, run_at(review, site->run)) ||
            !(lost >= LEAST_SHARE * run_at(review, site->run)->seconds / 2))
            continue;
        bool imbalanced = imbalance_loss(review, site, site->run) > 0;
        add_hint(review, site, &curve, imbalanced);
        if (!imbalanced && (!balanced.count || balanced.items[0]->run == site->run))
            ARRAY_PUSH(review->arena, &balanced, site);
    }
    if (balanced.count >= 2)
        add_finding(review, &balanced);
}

const Rule scaling_rule = {
    .name = rule_name,
    .summary = "A hotspot gains much less than it could from more threads.",
    .description =
        "Fires in a scalability report when the slowest thread's speed-up over the smallest run "
        "is below 70% of the ratio of threads, and says from where the curve is flat. A flat "
        "curve with balanced threads suggests a saturated resource. The time beyond perfect "
        "scaling is called lost and is no gain, as little of it may be won back. Runs whose total "
        "time never falls may be weak scaling, and get no hint unless their GFLOPS show equal "
        "work.",
    .before = "#pragma omp parallel for\n"
              "for (int i = 0; i < n; i++)\n"
              "    r[i] = b[i] - y[i];\n"
              "#pragma omp parallel for reduction(+ : norm)\n"
              "for (int i = 0; i < n; i++)\n"
              "    norm += r[i] * r[i];\n",
    .after = "#pragma omp parallel for reduction(+ : norm)\n"
             "for (int i = 0; i < n; i++) {\n"
             "    r[i] = b[i] - y[i];\n"
             "    norm += r[i] * r[i];\n"
             "}\n",
};
