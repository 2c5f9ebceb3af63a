// Runs the rules on a loop's source twice, before and after the change of --diff.
//
//     - to[i] = from[order[i]];     had vector-gather
//     + to[i] = from[i] / scale;    has vector-divide: the gather is addressed
//
// The hints stage leaves these loops alone, as their source is not what was profiled.
#include "judge.h"

#include "ovannotate/source/queries/loops.h"
#include "vector/checks.h"

// One side of the change: copies of the edited sites, at their loops on that side.
typedef struct {
    Hotspots hotspots;
    Loops *loops;
} Side;

static void add_copy(Arena *arena, Side *side, const Site *site, const Construct *loop)
{
    Site *copy = ARENA_NEW(arena, Site);
    *copy = *site;
    site_move(arena, copy, loop);
    copy->id = side->hotspots.sites.count;
    copy->edited = false;
    copy->hints = (Hints){0};
    ARRAY_PUSH(arena, &side->hotspots.sites, copy);
}

static Side empty_side(const Judge *judge)
{
    return (Side){{.profile = judge->hotspots->profile, .tree = judge->hotspots->tree}};
}

// Remarks and MAQAO's analysis describe one binary, so their rules are left out.
static void add_hints(const Judge *judge, Side *side)
{
    Context quiet = context_apart(judge->context);
    HintOptions options = {0};
    strings_append(judge->arena, &options.disabled_rules, &judge->options->disabled_rules);
    ARRAY_PUSH(judge->arena, &options.disabled_rules, ratio_rule.name);
    side->loops = loops_analyse(&quiet, judge->toolchain, &side->hotspots);
    vector_hints_add(&quiet,
                     &(Review){judge->arena, &options, &side->hotspots,
                               threading_by_run(judge->arena, judge->hotspots), side->loops});
}

static bool was_parsed(const Side *side, const Site *site)
{
    const SourceLoop *source = loops_find(side->loops, collapsed_innermost(site->construct));
    return source && source->syntax.loop;
}

static void add_addressed(const Judge *judge, Site *site, const Site *before, const Site *after)
{
    ARRAY_EACH (each, &before->hints) {
        if (hint_with_rule(&after->hints, (*each)->rule))
            continue;
        Hint *hint = hint_add(judge->arena, &site->hints,
                              (Hint){(*each)->rule, (*each)->brief, (*each)->evidence});
        hint_address(judge->arena, hint, "this change rewrites the loop");
    }
}

void judge_edited_loops(const Judge *judge)
{
    Side before = empty_side(judge), after = empty_side(judge);
    Sites edited = {0};
    ARRAY_EACH (site, &judge->hotspots->sites) {
        const Construct *loop = (*site)->construct;
        bool wanted =
            (*site)->shown && (*site)->parent && (*site)->edited && !(*site)->children.count;
        const Construct *earlier = wanted ? diff_predecessor(judge->diff, loop) : NULL;
        if (!earlier)
            continue;
        ARRAY_PUSH(judge->arena, &edited, *site);
        add_copy(judge->arena, &before, *site, earlier);
        add_copy(judge->arena, &after, *site, loop);
    }
    if (!edited.count)
        return;
    add_hints(judge, &before);
    add_hints(judge, &after);
    for (size_t i = 0; i < edited.count; i++) {
        const Site *then = before.hotspots.sites.items[i], *now = after.hotspots.sites.items[i];
        ARRAY_EACH (hint, &now->hints) {
            (*hint)->outside_diff = true;
            ARRAY_PUSH(judge->arena, &edited.items[i]->hints, *hint);
        }
        // A loop that cannot be parsed any more has fewer hints, but no fewer faults.
        if (was_parsed(&after, now) || !was_parsed(&before, then))
            add_addressed(judge, edited.items[i], then, now);
    }
}
