// Sites, rows and totals in words, the same in every output.
#include "writers.h"

#include <math.h>
#include <string.h>

enum { LONGEST_LABEL = 120, RANKS_LISTED = 8, CANDIDATES_LISTED = 3 };

const char *printable(Arena *arena, const char *string)
{
    return one_line(arena, string, strlen(string), SIZE_MAX);
}

const char *short_name(Arena *arena, const char *name)
{
    return one_line(arena, name, strlen(name), LONGEST_LABEL);
}

const char *site_name(Arena *arena, const Site *site)
{
    return short_name(arena, site_title(arena, site));
}

Heat site_heat(const Site *site)
{
    return site->share >= 10  ? HEAT_HOTTEST
           : site->share >= 5 ? HEAT_HOT
           : site->share >= 1 ? HEAT_WARM
                              : HEAT_COOL;
}

const char *heat_name(Heat heat)
{
    return (const char *[]){"cool", "warm", "hot", "hottest"}[heat];
}

const char *site_label(Arena *arena, const Site *site)
{
    Text text = {.arena = arena};
    if (!site->parent)
        text_addf(&text, "#%u ", site->rank);
    text_addf(&text, "%s%s", site->estimated ? "~" : "", format_seconds(arena, site->seconds));
    if (!isnan(site->percent))
        text_addf(&text, ", %s", format_percent(arena, site->percent));
    return text_string(&text);
}

const char *site_figures_text(Arena *arena, const Hotspots *hotspots, const Site *site)
{
    double threads = site->figures[site->run].threads;
    Text text = {.arena = arena};
    if (site->estimated)
        text_addf(&text, "about %s (estimated)", format_seconds(arena, site->seconds));
    else
        text_add(&text, format_seconds(arena, site->seconds));
    if (!site->parent && !site->estimated && threads > 1)
        text_addf(&text, " on the slowest of %.0f threads", threads);
    else if (!site->parent && threads == 1 && hotspots->profile->runs.items[site->run].threads > 1)
        text_add(&text, " on one thread");
    if (!isnan(site->percent))
        text_addf(&text, ", %s of CPU time", format_percent(arena, site->percent));
    return text_string(&text);
}

const char *site_run_time(Arena *arena, const Hotspots *hotspots, const Site *site, size_t run)
{
    const Figures *figures = &site->figures[run];
    if (!figures_present(figures))
        return "-";
    double seconds = figures_seconds(figures, &hotspots->profile->runs.items[run]);
    return arena_printf(arena, "%s%s", isnan(figures->max_seconds) ? "~" : "",
                        format_seconds(arena, seconds));
}

const char *site_series_text(Arena *arena, const Hotspots *hotspots, const Site *site)
{
    const Profile *profile = hotspots->profile;
    Text times = {.arena = arena}, names = {.arena = arena};
    for (size_t run = 0; run < profile->runs.count; run++) {
        const char *time = site_run_time(arena, hotspots, site, run);
        text_addf(&times, "%s%.*s", run ? ", " : "", (int)strcspn(time, " "), time);
        text_addf(&names, "%s%.0f", run ? ", " : "", profile->runs.items[run].threads);
    }
    return arena_printf(arena, "%s s on %s threads", text_string(&times), text_string(&names));
}

static bool run_is_named(const Profile *profile, size_t run)
{
    return profile->kind != REPORT_SCALABILITY || run == 0 || run == profile->runs.count - 1;
}

const char *site_runs_text(Arena *arena, const Hotspots *hotspots, const Site *site)
{
    const Profile *profile = hotspots->profile;
    size_t count = profile->runs.count;
    if (count < 2)
        return NULL;
    Text text = {.arena = arena};
    for (size_t run = 0; run < count; run++)
        if (run_is_named(profile, run))
            text_addf(&text, "%s%s in %s", run ? ", " : "",
                      figures_present(&site->figures[run])
                          ? site_run_time(arena, hotspots, site, run)
                          : "absent",
                      short_name(arena, profile->runs.items[run].name));
    return text_string(&text);
}

const char *profile_text(Arena *arena, const Hotspots *hotspots)
{
    const Profile *profile = hotspots->profile;
    Text text = {.arena = arena};
    for (size_t i = 0; i < profile->runs.count; i++) {
        const Run *run = &profile->runs.items[i];
        if (!run_is_named(profile, i) && i != hotspots->run)
            continue;
        text_addf(&text, "%s%s takes ", i ? ", " : "",
                  profile->runs.count > 1 ? short_name(arena, run->name) : "the run");
        text_add(&text, run->seconds > 0 ? format_seconds(arena, run->seconds) : "an unknown time");
        if (run->threads >= 1)
            text_addf(&text, " on %.0f thread%s", run->threads, plural(run->threads));
    }
    return text_string(&text);
}

const char *nothing_shown_text(const Output *output)
{
    ARRAY_EACH (site, &output->hotspots->ranked)
        if ((*site)->shown)
            return NULL;
    return output->options->diff
               ? "This change touches no hotspot."
               : "No hotspot is large enough to show: lower --min-percent, or give --all.";
}

static void add_candidates(Text *text, const Strings *candidates)
{
    for (size_t i = 0; i < candidates->count && i < CANDIDATES_LISTED; i++)
        text_addf(text, "%s%s", i ? ", " : "; candidates: ", candidates->items[i]);
    if (candidates->count > CANDIDATES_LISTED)
        text_addf(text, " and %zu more", candidates->count - CANDIDATES_LISTED);
}

const char *site_caveat(Arena *arena, const Site *site)
{
    Text text = {.arena = arena};
    if (site->edited)
        text_add(&text, "edited since the run");
    if (site->inferred) {
        text_addf(&text, "%sinferred", text.length ? "; " : "");
        if (site->evidence)
            text_addf(&text, ": %s", site->evidence);
        add_candidates(&text, &site->candidates);
    }
    return text.length ? printable(arena, text_string(&text)) : NULL;
}

static const Hint *better_hint(const Hint *best, const Hint *other)
{
    if (!best || !other)
        return best ? best : other;
    return other->gain_seconds > fmax(best->gain_seconds, 0) ? other : best;
}

const Hint *site_main_hint(const Site *site)
{
    const Hint *best = NULL;
    ARRAY_EACH (hint, &site->hints)
        best = better_hint(best, *hint);
    ARRAY_EACH (loop, &site->children)
        if ((*loop)->shown)
            best = better_hint(best, site_main_hint(*loop));
    return best;
}

const char *gain_text(Arena *arena, const Hint *hint)
{
    if (isnan(hint->gain_seconds))
        return NULL;
    return arena_printf(arena, "could save %s", format_seconds(arena, hint->gain_seconds));
}

const char *site_headline(Arena *arena, const Hotspots *hotspots, const Site *site)
{
    Text text = {.arena = arena};
    if (site->parent)
        text_addf(&text, "%s of #%u", site_name(arena, site), site->rank);
    else
        text_addf(&text, "#%u %s", site->rank, site_name(arena, site));
    if (site->inferred || site->edited)
        text_addf(&text, " (%s)",
                  !site->edited    ? "inferred"
                  : site->inferred ? "inferred, edited"
                                   : "edited");
    text_addf(&text, ": %s", site_figures_text(arena, hotspots, site));
    const char *runs = site_runs_text(arena, hotspots, site);
    if (runs && hotspots->profile->kind == REPORT_COMPARISON)
        text_addf(&text, " (%s)", runs);
    const Hint *hint = site->parent ? NULL : site_main_hint(site);
    if (hint) {
        const char *gain = gain_text(arena, hint);
        text_addf(&text, "; %s%s%s [%s]", hint->brief, gain ? ", " : "", gain ? gain : "",
                  hint->rule);
    }
    return printable(arena, text_string(&text));
}

const char *finding_ranks(Arena *arena, const Hint *finding)
{
    Text text = {.arena = arena};
    unsigned listed[RANKS_LISTED];
    size_t count = 0, more = 0;
    ARRAY_EACH (site, &finding->sites) {
        bool skip = !(*site)->shown;
        for (size_t i = 0; i < count; i++)
            skip |= listed[i] == (*site)->rank;
        if (skip)
            continue;
        if (count == RANKS_LISTED) {
            more++;
            continue;
        }
        text_addf(&text, "%s#%u", count ? ", " : "", (*site)->rank);
        listed[count++] = (*site)->rank;
    }
    if (more)
        text_addf(&text, " and %zu more", more);
    return count ? text_string(&text) : NULL;
}

static bool unplaced_needs_attention(const Unplaced *unplaced)
{
    return unplaced->shown && unplaced->reason != UNPLACED_RUNTIME &&
           unplaced->reason != UNPLACED_LIBRARY;
}

// The run that totals speak of, or in a comparison the one in which the row is slowest.
static size_t row_run(const Hotspots *hotspots, const Row *row)
{
    const Profile *profile = hotspots->profile;
    size_t best = hotspots->run;
    if (profile->kind != REPORT_COMPARISON || hotspots->run_chosen)
        return best;
    double most = -1;
    for (size_t run = 0; run < profile->runs.count; run++) {
        const Figures *figures = row_figures(profile, row, run);
        double seconds = figures_seconds(figures, &profile->runs.items[run]);
        if (figures_present(figures) && seconds > most) {
            most = seconds;
            best = run;
        }
    }
    return best;
}

static const char *unplaced_line(Arena *arena, const Hotspots *hotspots, const Unplaced *unplaced)
{
    size_t index = row_run(hotspots, unplaced->row);
    const Run *run = &hotspots->profile->runs.items[index];
    const Figures *figures = row_figures(hotspots->profile, unplaced->row, index);
    Text text = {.arena = arena};
    text_add(&text, short_name(arena, unplaced->row->name));
    if (figures_present(figures)) {
        text_addf(&text, " (%s, %s of CPU time",
                  format_seconds(arena, figures_seconds(figures, run)),
                  format_percent(arena, figures->coverage));
        if (hotspots->profile->runs.count > 1)
            text_addf(&text, " in %s", short_name(arena, run->name));
        text_add(&text, ")");
    }
    text_addf(&text, ": %s",
              unplaced->detail ? unplaced->detail : unplaced_reason_name(unplaced->reason));
    add_candidates(&text, &unplaced->candidates);
    return printable(arena, text_string(&text));
}

Strings unplaced_lines(Arena *arena, const Hotspots *hotspots)
{
    Strings lines = {0};
    ARRAY_EACH (unplaced, &hotspots->unplaced)
        if (unplaced_needs_attention(unplaced))
            ARRAY_PUSH(arena, &lines, unplaced_line(arena, hotspots, unplaced));
    return lines;
}

static void add_share(Text *text, double percent, const char *what)
{
    if (percent >= 0.005)
        text_addf(text, ", %s %s", format_percent(text->arena, percent), what);
}

const char *accounting_text(Arena *arena, const Hotspots *hotspots)
{
    const Accounting *shares = &hotspots->accounting[hotspots->run];
    size_t shown = 0;
    ARRAY_EACH (site, &hotspots->ranked)
        shown += (*site)->shown;
    Text text = {.arena = arena};
    text_addf(&text, "%zu of %zu hotspot%s shown; CPU time", shown, hotspots->ranked.count,
              plural((double)hotspots->ranked.count));
    if (hotspots->profile->runs.count > 1)
        text_addf(&text, " of %s",
                  short_name(arena, hotspots->profile->runs.items[hotspots->run].name));
    text_addf(&text, " is %s placed", format_percent(arena, shares->placed));
    add_share(&text, shares->openmp, "OpenMP runtime");
    add_share(&text, shares->mpi, "MPI");
    add_share(&text, shares->libraries, "libraries");
    text_addf(&text, ", %s unplaced", format_percent(arena, shares->unplaced));
    // Less than that is the rounding of the rows.
    double rest =
        100 - shares->placed - shares->openmp - shares->mpi - shares->libraries - shares->unplaced;
    if (rest >= 0.5)
        add_share(&text, rest, "not in the report");
    return without_places(arena, text_string(&text));
}
