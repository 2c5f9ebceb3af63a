#include "ovannotate/analysis.h"

#include "ovannotate/hints.h"
#include "ovannotate/revision.h"

static bool check_rules(Context *context, const char *flag, const Strings *names)
{
    ARRAY_EACH (name, names)
        if (!rule_find(*name))
            return context_fail(context, NULL, 0,
                                "%s: there is no rule '%s'; --explain all lists them", flag, *name);
    return true;
}

// Hints are only worked out for what is shown, and --sort gain changes what --top shows.
static bool select_with_hints(Context *context, const Options *options, Hotspots *hotspots)
{
    Options before_hints = *options;
    if (options->sort == SORT_GAIN || options->diff)
        before_hints.top = 0;
    hotspots_select(&before_hints, hotspots);
    if (!options->no_hints && !hints_add(context, options, hotspots))
        return false;
    if (options->sort == SORT_GAIN)
        hotspots_rank(context, hotspots, SORT_GAIN);
    if (options->diff && !revision_keep_touched(context, options, hotspots))
        return false;
    hotspots_keep_top(hotspots, options->top);
    return true;
}

static Hotspots *analyse(Context *context, const Options *options, Tree *tree)
{
    context->jobs = options->jobs;
    if (!check_rules(context, "--disable", &options->disabled_rules) ||
        !check_rules(context, "--fail-on", &options->fail_on))
        return NULL;
    const Profile *profile = profile_read(context, &options->reports);
    if (profile && !tree)
        tree = tree_open(context, &options->roots, &options->excludes);
    if (!profile || !tree)
        return NULL;
    Hotspots *hotspots =
        (options->profiled_at ? revision_locate : hotspots_locate)(context, options, profile, tree);
    return hotspots && select_with_hints(context, options, hotspots) ? hotspots : NULL;
}

Hotspots *analysis_run(Context *context, const Options *options)
{
    return analyse(context, options, NULL);
}

Hotspots *analysis_run_on(Context *context, const Options *options, Tree *tree)
{
    return analyse(context, options, tree);
}
