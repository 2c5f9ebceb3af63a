// Judges the change of --diff by what it does to the directives around the hot loops. The profile
// cannot show that, as it was taken before the change.
//
//     - #pragma omp parallel for     the loop leaves its region: a serial finding
//     + #pragma omp parallel for     a serial loop enters one: its serial hint is addressed
//     - #pragma omp simd             a vector-directive hint
#include "judge.h"

#include "ovannotate/source/queries/calls.h"
#include "ovannotate/source/queries/contents.h"
#include "ovannotate/source/queries/directives.h"
#include "ovannotate/source/queries/loops.h"
#include "vector/checks.h"

#include <math.h>
#include <string.h>

// What the change does to one loop, as words that follow "this change"; NULL when it does not
// apply.
typedef const char *LoopJudgement(const Judge *judge, const Construct *before,
                                  const Construct *after);

// The nearest `omp for` or `omp do` around the construct, or NULL.
static const Construct *worksharing_around(const Construct *construct)
{
    while (construct && !is_worksharing_loop_directive(construct))
        construct = construct->parent;
    return construct;
}

// The clause that keeps the region on one thread, as "num_threads(1)", or NULL.
static const char *one_thread_clause(Arena *arena, const Construct *region)
{
    if (same_string(directive_clause(arena, region, "num_threads"), "1"))
        return "num_threads(1)";
    const char *condition = directive_clause(arena, region, "if");
    bool never = condition && (same_string(condition, "0") || same_string(condition, "false") ||
                               strcasecmp(condition, ".false.") == 0);
    return never ? arena_printf(arena, "if(%s)", condition) : NULL;
}

static bool runs_in_parallel(Arena *arena, const Construct *loop)
{
    const Construct *region = outlined_around(loop);
    return region && !one_thread_clause(arena, region);
}

// Whether the change opens a region around a call that leads to the loop.
static bool has_new_parallel_caller(const Judge *judge, const Construct *loop)
{
    const Construct *function = construct_enclosing(loop, CONSTRUCT_FUNCTION);
    const SourceFiles *files = diff_changed_files(judge->diff);
    CallGraph graph = {judge->context, judge->hotspots->tree};
    call_graph_add(&graph, files);
    ARRAY_EACH (file, files) {
        Constructs regions = outlined_in_file(judge->arena, *file);
        ARRAY_EACH (region, &regions)
            if (function && !construct_holds(function, *region) &&
                !diff_predecessor(judge->diff, *region) && leads_to(&graph, *region, function))
                return true;
    }
    return false;
}

// Whether the loop loses its `omp for` and keeps its bounds, so that each thread runs all of it.
static bool loses_worksharing(Arena *arena, const Construct *before, const Construct *after)
{
    const Construct *then = loop_directive(before), *now = loop_directive(after);
    return then && is_worksharing_loop_directive(then) && !worksharing_around(after) &&
           (!now || same_string(now->directive, "simd")) &&
           same_string(construct_signature(arena, before), construct_signature(arena, after));
}

static const char *made_serial(const Judge *judge, const Construct *before, const Construct *after)
{
    Arena *arena = judge->arena;
    bool leaves_region = runs_in_parallel(arena, before) && !runs_in_parallel(arena, after);
    if (!(leaves_region || loses_worksharing(arena, before, after)) ||
        has_new_parallel_caller(judge, after))
        return NULL;
    unsigned line = after->header.start.line;
    if (!leaves_region)
        return arena_printf(arena, "removes the worksharing directive from the loop at line %u",
                            line);
    if (outlined_around(after))
        return arena_printf(arena, "adds %s to the region around the loop at line %u",
                            one_thread_clause(arena, outlined_around(after)), line);
    return arena_printf(arena, "removes 'omp %s' from around the loop at line %u",
                        outlined_around(before)->directive, line);
}

static const char *made_parallel(const Judge *judge, const Construct *before,
                                 const Construct *after)
{
    if (runs_in_parallel(judge->arena, before) || !runs_in_parallel(judge->arena, after))
        return NULL;
    return arena_printf(judge->arena, "runs the loop at line %u in parallel",
                        after->header.start.line);
}

// The schedule of the loop's directive, if it hands out iterations as threads become free.
static const char *balancing_schedule(Arena *arena, const Construct *loop)
{
    const Construct *directive = worksharing_around(loop);
    const char *schedule = directive ? directive_clause(arena, directive, "schedule") : NULL;
    return schedule && (strcasestr(schedule, "dynamic") || strcasestr(schedule, "guided"))
               ? schedule
               : NULL;
}

static const char *made_balanced(const Judge *judge, const Construct *before,
                                 const Construct *after)
{
    const char *schedule = balancing_schedule(judge->arena, after);
    if (!schedule || !worksharing_around(before) || balancing_schedule(judge->arena, before))
        return NULL;
    return arena_printf(judge->arena, "sets schedule(%s)", schedule);
}

static const char *judge_loop(const Judge *judge, const Construct *loop, LoopJudgement *judgement)
{
    const Construct *before = diff_predecessor(judge->diff, loop);
    return before ? judgement(judge, before, loop) : NULL;
}

// The share of the run in the site's outermost loops that the judgement applies to. `*words` gets
// what it says of the first.
static double share_judged(const Judge *judge, const Site *site, LoopJudgement *judgement,
                           const char **words)
{
    double share = 0;
    ARRAY_EACH (loop, &site->children) {
        const char *said = judge_loop(judge, (*loop)->construct, judgement);
        *words = *words ? *words : said;
        share += said ? fmax(0, (*loop)->share) : share_judged(judge, *loop, judgement, words);
    }
    return share;
}

// What the change does to loops that have at least `fraction` of the time of the hotspot's loops.
// Where the report has no loops, any loop of the hotspot's source counts.
static const char *judge_hotspot(const Judge *judge, const Site *site, LoopJudgement *judgement,
                                 double fraction)
{
    const char *words = NULL;
    double whole = 0;
    ARRAY_EACH (loop, &site->children)
        whole += fmax(0, (*loop)->share);
    if (whole > 0)
        return share_judged(judge, site, judgement, &words) >= fraction * whole ? words : NULL;
    Constructs loops = constructs_within(judge->arena, site->construct, CONSTRUCT_LOOP);
    for (size_t i = 0; !words && i < loops.count; i++)
        words = judge_loop(judge, loops.items[i], judgement);
    return words;
}

static bool is_about_threads(const Hint *hint)
{
    return same_string(hint->rule, imbalance_rule.name) ||
           same_string(hint->rule, scaling_rule.name) ||
           same_string(hint->rule, serial_rule.name) ||
           same_string(hint->rule, runtime_wait_rule.name);
}

// What the profile says about the site's threads does not hold for code that runs on one.
static void drop_thread_hints(Hotspots *hotspots, Site *site)
{
    ARRAY_KEEP(hint, &site->hints, !is_about_threads(*hint));
    ARRAY_EACH (finding, &hotspots->hints)
        if (is_about_threads(*finding))
            ARRAY_KEEP(each, &(*finding)->sites, *each != site);
    ARRAY_KEEP(finding, &hotspots->hints, !is_about_threads(*finding) || (*finding)->sites.count);
}

// The gains were worked out for the time on all threads, and do not hold on one.
static void drop_gains(Site *site)
{
    ARRAY_EACH (hint, &site->hints)
        (*hint)->gain_seconds = NAN;
    ARRAY_EACH (loop, &site->children)
        drop_gains(*loop);
}

static void check_serial(const Judge *judge, Site *site)
{
    Arena *arena = judge->arena;
    const char *words = judge_hotspot(judge, site, made_serial, 0.1);
    if (!words)
        return;
    drop_thread_hints(judge->hotspots, site);
    drop_gains(site);
    if (!rule_is_enabled(judge->options, &serial_rule))
        return;
    Hint hint = {.rule = serial_rule.name,
                 .brief = "this change makes it serial",
                 .evidence = arena_printf(
                     arena,
                     "this change %s of %s, so the threads do not share that work; "
                     "in the profile the hotspot is %s of the run",
                     words, path_base_name(site->file->path), format_percent(arena, site->share)),
                 .advice = "keep the directive as it was, or profile the change before merging it"};
    Hints hints = {0}; // with this one first, as the site's main hint
    Hint *own = hint_add(arena, &hints, hint);
    ARRAY_EACH (other, &site->hints)
        ARRAY_PUSH(arena, &hints, *other);
    site->hints = hints;
    hint.brief = "this change makes a hotspot serial";
    ARRAY_PUSH(arena, &hint.sites, site);
    own->finding = hint_add(arena, &judge->hotspots->hints, hint);
}

// A hint that a finding sums up has a cause outside the site, which an edit there does not remove.
static void address(const Judge *judge, Site *site, const Rule *rule, const char *words)
{
    Hint *hint = hint_with_rule(&site->hints, rule->name);
    if (words && hint && !hint->finding)
        hint_address(judge->arena, hint, arena_printf(judge->arena, "this change %s", words));
}

static void check_simd(const Judge *judge, Site *site, const Construct *loop)
{
    Arena *arena = judge->arena;
    const Construct *before = diff_predecessor(judge->diff, loop);
    if (!before || loop_asks_simd(before) == loop_asks_simd(loop))
        return;
    if (loop_asks_simd(loop)) {
        const char *words = site->edited || site_hotspot(site)->edited ? "asks for simd" : NULL;
        address(judge, site, &ratio_rule, words);
    } else if (rule_is_enabled(judge->options, &directive_rule)) {
        hint_add(arena, &site->hints,
                 (Hint){.rule = directive_rule.name,
                        .brief = "this change removes its simd directive",
                        .evidence = arena_printf(arena,
                                                 "this change removes the request to vectorize "
                                                 "the loop at line %u, so the compiler may leave "
                                                 "it scalar",
                                                 loop->header.start.line),
                        .advice = "keep it, or check in the compiler's remarks that the loop is "
                                  "still vectorized"});
    }
}

static void check_site(const Judge *judge, Site *site)
{
    if (site->parent) {
        check_simd(judge, site, site->construct);
        return;
    }
    check_serial(judge, site);
    // A region that is not edited since the run was profiled with the change.
    if (site->kind == SITE_FUNCTION || site->edited)
        address(judge, site, &serial_rule, judge_hotspot(judge, site, made_parallel, 0.5));
    if (site->edited)
        address(judge, site, &imbalance_rule, judge_hotspot(judge, site, made_balanced, 0.5));
    if (site->children.count)
        return;
    Constructs loops = constructs_within(judge->arena, site->construct, CONSTRUCT_LOOP);
    ARRAY_EACH (loop, &loops)
        if (outlined_around(*loop) == outlined_around(site->construct))
            check_simd(judge, site, *loop);
}

static bool has_addressed_thread_hint(const Site *site)
{
    ARRAY_EACH (hint, &site->hints)
        if ((*hint)->addressed && is_about_threads(*hint))
            return true;
    return false;
}

// Takes a hotspot off the runtime-wait finding when the change addresses its hint on threads.
static void drop_addressed_waiting(Hotspots *hotspots)
{
    ARRAY_EACH (finding, &hotspots->hints)
        if (same_string((*finding)->rule, runtime_wait_rule.name))
            ARRAY_KEEP(site, &(*finding)->sites, !has_addressed_thread_hint(*site));
    ARRAY_KEEP(finding, &hotspots->hints, !is_about_threads(*finding) || (*finding)->sites.count);
}

void hints_judge_change(Context *context, const HintOptions *options, Toolchain *toolchain,
                        Diff *diff, Hotspots *hotspots)
{
    Judge judge = {context, context->arena, options, toolchain, diff, hotspots};
    judge_edited_loops(&judge);
    ARRAY_EACH (site, &hotspots->sites)
        if ((*site)->shown)
            check_site(&judge, *site);
    drop_addressed_waiting(hotspots);
}

const Rule directive_rule = {
    .name = "vector-directive",
    .summary = "The change of --diff removes the directive that asks to vectorize a hot loop.",
    .description = "Fires only with --diff, when a hot loop had omp simd, or a compiler's own "
                   "pragma such as ivdep, before the change and has none after it. Without the "
                   "directive the compiler must prove by itself that the iterations are "
                   "independent, and may not reorder a floating-point sum.",
    .before = "for (int i = 0; i < n; i++)\n"
              "    sum += x[i] * y[i];\n",
    .after = "#pragma omp simd reduction(+ : sum)\n"
             "for (int i = 0; i < n; i++)\n"
             "    sum += x[i] * y[i];\n",
};
