// Orders the sites, and chooses those that are shown.
#include "ovannotate/sites/sites.h"

#include <math.h>

// Missing figures sort last.
static int descending(double a, double b)
{
    return COMPARE(isnan(b) ? -1 : b, isnan(a) ? -1 : a);
}

static int by_time(const void *a, const void *b)
{
    const Site *left = *(Site *const *)a, *right = *(Site *const *)b;
    int order = descending(left->seconds, right->seconds);
    order = order ? order : descending(left->percent, right->percent);
    return order ? order : COMPARE(left->rows.items[0]->index, right->rows.items[0]->index);
}

static int by_coverage(const void *a, const void *b)
{
    int order = descending((*(Site *const *)a)->percent, (*(Site *const *)b)->percent);
    return order ? order : by_time(a, b);
}

static int by_gain(const void *a, const void *b)
{
    int order = descending(site_gain(*(Site *const *)a), site_gain(*(Site *const *)b));
    return order ? order : by_time(a, b);
}

// Appends the site and then its loops, hottest first, to `hotspots->sites`.
static void list_site(Arena *arena, Hotspots *hotspots, Site *site, unsigned rank)
{
    site->id = hotspots->sites.count;
    site->rank = rank;
    ARRAY_PUSH(arena, &hotspots->sites, site);
    ARRAY_SORT(&site->children, by_time);
    ARRAY_EACH (child, &site->children)
        list_site(arena, hotspots, *child, rank);
}

void hotspots_rank(Context *context, Hotspots *hotspots, SortOrder order)
{
    ARRAY_SORT(&hotspots->ranked, order == SORT_GAIN       ? by_gain
                                  : order == SORT_COVERAGE ? by_coverage
                                                           : by_time);
    hotspots->sites.count = 0;
    for (size_t i = 0; i < hotspots->ranked.count; i++)
        list_site(context->arena, hotspots, hotspots->ranked.items[i], (unsigned)i + 1);
}

static bool is_large_enough(const Selection *selection, double share)
{
    return selection->all ||
           (share >= selection->min_percent && (share > 0 || selection->min_percent == 0));
}

void hotspots_keep_top(Hotspots *hotspots, size_t top)
{
    size_t shown = 0;
    ARRAY_EACH (each, &hotspots->sites) {
        Site *site = *each;
        site->shown &= site->parent ? site->parent->shown : !top || shown < top;
        shown += site->shown && !site->parent;
    }
}

void hotspots_select(const Selection *selection, Hotspots *hotspots)
{
    ARRAY_EACH (site, &hotspots->sites)
        (*site)->shown = is_large_enough(selection, (*site)->share);
    hotspots_keep_top(hotspots, selection->top);
    const Profile *profile = hotspots->profile;
    ARRAY_EACH (unplaced, &hotspots->unplaced) {
        size_t run = unplaced_run(hotspots, unplaced->row);
        double share =
            figures_share(row_figures(profile, unplaced->row, run), &profile->runs.items[run]);
        unplaced->shown = is_large_enough(selection, fmax(0, share));
    }
}
