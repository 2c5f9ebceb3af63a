// Builds the `view` member of the page's data: titles, source lines and the threads' times. Its
// arrays are in the order of the document's `hints`, `unplaced` and `sites`.
#include "view.h"

#include "ovannotate/output/positions.h"
#include "ovannotate/output/site_text.h"
#include "source.h"
#include "text/fix_text.h"

#include <math.h>

// Significant. The page works out a ratio from the mean.
enum { SECONDS_DIGITS = 2, MEAN_DIGITS = 4 };

// The first tree's folder, or the one above when that is only "src".
static const char *application_name(Arena *arena, const TreeOptions *options)
{
    const char *root = path_resolve(arena, options->roots.items[0]);
    if (!root)
        return options->roots.items[0];
    const char *name = path_base_name(root);
    return same_string(name, "src") ? path_base_name(path_folder(arena, root)) : name;
}

static json_object *hint_view(const Hint *hint)
{
    json_object *view = json_object_new_object();
    json_set_string(view, "evidence", hint->evidence);
    json_set_string(view, "advice", hint->advice);
    return view;
}

static void add_fix(Arena *arena, json_object *view, const Fix *fix)
{
    FixExcerpt excerpt = fix_excerpt(arena, fix);
    json_object *change = json_set_object(view, "change");
    json_set_string(change, "label", fix_words(arena, fix));
    json_set_string(change, "before", excerpt.before);
    json_set_string(change, "after", excerpt.after);
}

// `under` is the line that a hint is drawn below, and `mark` the column of its expression.
static void add_site_hints(Arena *arena, json_object *view, const Site *site)
{
    json_object *hints = json_set_array(view, "hints");
    ARRAY_EACH (hint, &site->hints) {
        json_object *entry = hint_view(*hint);
        Position at = (*hint)->at;
        json_set_integer(entry, "under", at.line ? at.line : site->header.end.line);
        if (at.line)
            json_set_integer(entry, "mark", position_column(site->file, at, UNIT_UTF16));
        if ((*hint)->fix)
            add_fix(arena, entry, (*hint)->fix);
        json_object_array_add(hints, entry);
    }
}

// The threads' seconds, with one array for each process: [[4.1, 3.9], [4.0, 2.2]].
static void add_processes(json_object *view, const ThreadTimes *times)
{
    json_object *processes = json_set_array(view, "processes"), *seconds = NULL;
    for (size_t i = 0; i < times->count; i++) {
        const ThreadTime *time = &times->items[i];
        if (i == 0 || time->process != time[-1].process || !same_string(time->host, time[-1].host))
            json_object_array_add(processes, seconds = json_object_new_array());
        json_object_array_add(seconds, json_number(time->seconds, SECONDS_DIGITS));
    }
}

// The mean over the site's threads, at most the slowest one's time. NAN when the site has one
// thread or its time is an estimate, since comparing the two would then say nothing.
static double mean_seconds(const Profile *profile, const Site *site)
{
    const Figures *figures = &site->figures[site->run];
    double mean = figures_mean(figures, &profile->runs.items[site->run]);
    if (site->estimated || !(figures->threads > 1))
        return NAN;
    return mean > site->seconds ? site->seconds : mean;
}

static json_object *site_view(const Output *output, PageSources *sources, const Site *site)
{
    Arena *arena = output->context->arena;
    json_object *view = json_object_new_object();
    json_set_string(view, "title", site_name(arena, site));
    json_set_integer(view, "source", (int64_t)page_sources_add(arena, sources, site));
    json_set_integer(view, "first_line", site->range.start.line);
    json_set_integer(view, "last_line", site->range.end.line);
    json_object *rows = json_set_array(view, "rows");
    ARRAY_EACH (row, &site->rows)
        json_object_array_add(rows, json_string((*row)->name));
    add_site_hints(output->context->arena, view, site);
    if (!site->parent) {
        double mean = mean_seconds(output->hotspots->profile, site);
        json_set(view, "mean", json_number(mean, MEAN_DIGITS));
        add_processes(view, &site->figures[site->run].thread_times);
    }
    return json_freeze(view);
}

static json_object *row_seconds(const Profile *profile, const Row *row)
{
    json_object *runs = json_object_new_array();
    for (size_t run = 0; run < profile->runs.count; run++) {
        double seconds = figures_seconds(row_figures(profile, row, run), &profile->runs.items[run]);
        json_object_array_add(runs, json_number(seconds, SECONDS_DIGITS));
    }
    return json_freeze(runs);
}

json_object *page_view(const Output *output)
{
    Arena *arena = output->context->arena;
    const Hotspots *hotspots = output->hotspots;
    json_object *view = json_object_new_object();
    json_set_string(view, "version", OVANNOTATE_VERSION);
    json_set_string(view, "name", application_name(arena, tree_options(output->hotspots->tree)));
    json_set_integer(view, "hotspot_count", (int64_t)hotspots->ranked.count);
    json_set_integer(view, "unplaced_count", (int64_t)hotspots->unplaced.count);

    json_object *hints = json_set_array(view, "hints");
    ARRAY_EACH (hint, &hotspots->hints)
        json_object_array_add(hints, hint_view(*hint));
    json_object *unplaced = json_set_array(view, "unplaced");
    ARRAY_EACH (entry, &hotspots->unplaced)
        if (entry->shown)
            json_object_array_add(unplaced, row_seconds(hotspots->profile, entry->row));

    PageSources sources = {0};
    json_object *sites = json_set_array(view, "sites");
    ARRAY_EACH (site, &hotspots->sites)
        if ((*site)->shown)
            json_object_array_add(sites, site_view(output, &sources, *site));
    json_set(view, "sources", page_sources_json(arena, &sources));
    return view;
}
