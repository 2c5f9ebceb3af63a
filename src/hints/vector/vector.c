// Runs the vector rules on each hot loop. Evidence about the binary comes first: MAQAO's analysis
// and the compiler's remarks. It decides which loops are worth parsing, and which rules on the
// source may fire. A loop that the compiler vectorized gets no hint from its source; one that it
// refused because of a call can get vector-call, but not vector-reduction.
#include "checks.h"

#include "ovannotate/base/words.h"
#include "ovannotate/loops/attach_remarks.h"
#include "ovannotate/loops/parse.h"

enum { MOST_HINTS_FOR_A_LOOP = 3 };

static bool is_enabled(const HintOptions *options, const Rule *rule)
{
    return !strings_contain(&options->disabled_rules, rule->name);
}

static bool has_time(const Site *site)
{
    return site->seconds > 0 || site->percent > 0;
}

static HotLoops find_hot_loops(Arena *arena, const Hotspots *hotspots)
{
    HotLoops loops = {0};
    ARRAY_EACH (site, &hotspots->sites) {
        if (!(*site)->shown || (*site)->kind != SITE_LOOP || !has_time(*site))
            continue;
        HotLoop *hot = ARENA_NEW(arena, HotLoop);
        hot->site = *site;
        hot->loop = collapsed_innermost((*site)->construct);
        ARRAY_PUSH(arena, &loops, hot);
    }
    return loops;
}

// Whether the source says what the loop does: it is C or C++, unchanged since the run, and not a
// library's loop that runs a different kernel for each row.
static bool has_source_to_judge(const HotLoop *hot)
{
    Language language = hot->loop->file->language;
    return (language == LANGUAGE_C || language == LANGUAGE_CXX) && !hot->site->edited &&
           !site_hotspot(hot->site)->instance &&
           (hot->loop->kind == CONSTRUCT_LAMBDA || hot->loop->form != LOOP_GOTO);
}

static bool wants_source_rules(const HintOptions *options)
{
    for (size_t i = 0; i < rule_count(); i++)
        if (rule_table[i].check_trace && is_enabled(options, rule_table[i].rule))
            return true;
    return false;
}

// Runs the table's checks that suit the loop, until it has enough hints. Unless `agreeing` is NULL,
// only the rules that it names may fire.
static void apply_source_rules(const Subject *subject, const HintOptions *options,
                               const char *agreeing, Hints *hints)
{
    bool blocked = false;
    for (size_t i = 0; i < rule_count() && hints->count < MOST_HINTS_FOR_A_LOOP; i++) {
        const RuleEntry *entry = &rule_table[i];
        LoopCheck *check = subject->hot->site->children.count ? entry->check_outer
                           : subject->trace                   ? entry->check_trace
                                                              : entry->check_tokens;
        Hint hint = {entry->rule->name};
        if (!check || !is_enabled(options, entry->rule) ||
            (agreeing && !word_in(hint.rule, agreeing)) || (blocked && entry->yields_to_blocker) ||
            !check(subject, &hint))
            continue;
        blocked |= entry->is_blocker;
        hint_add(subject->arena, hints, hint);
    }
}

// Judges an innermost loop by its trace, or by its tokens when it could not be parsed. A loop that
// was parsed but has no trace, such as one with intrinsics, gets no hint.
static void add_source_hints(Arena *arena, const HintOptions *options, const HotLoop *hot,
                             const char *agreeing, Hints *hints)
{
    Subject subject = {arena, hot};
    Arena *scratch = arena_create();
    if (hot->syntax.loop && !hot->syntax.uses_intrinsics)
        subject.trace = trace_loop(scratch, &hot->syntax);
    if (hot->syntax.loop ? subject.trace != NULL
                         : !construct_has_loops(hot->loop) && !loop_has_arms(hot->loop))
        apply_source_rules(&subject, options, agreeing, hints);
    arena_destroy(scratch);
}

// Gives one loop all its hints.
static void judge_loop(Arena *arena, const HintOptions *options, const Hotspots *hotspots,
                       const HotLoop *hot, const Verdict *verdict)
{
    Hints hints = {0};
    Hint hint, *remark = NULL;
    const Vectorization *measured = measured_vectorization(hotspots, hot->site);
    if (is_enabled(options, &ratio_rule) && ratio_check(arena, measured, hot, &hint))
        hint_add(arena, &hints, hint);
    if (verdict->hint.evidence && is_enabled(options, &remark_rule))
        remark = hint_add(arena, &hints, verdict->hint);
    size_t known = hints.count;
    if (hot->wants_syntax)
        add_source_hints(arena, options, hot,
                         packing_of(measured) == PACKED_MOSTLY ? COST_RULES : verdict->agreeing,
                         &hints);
    else if (hot->site->children.count && has_source_to_judge(hot) && !verdict->vectorized)
        apply_source_rules(&(Subject){arena, hot}, options, NULL, &hints);
    // Advice from the source is more to the point than what fits the compiler's phrase.
    if (remark && hints.count > known)
        remark->advice = NULL;
    ARRAY_EACH (each, &hints)
        ARRAY_PUSH(arena, &hot->site->hints, *each);
}

bool vector_hints_add(Context *context, const HintOptions *options, Toolchain *toolchain,
                      Hotspots *hotspots)
{
    Arena *arena = context->arena;
    HotLoops loops = find_hot_loops(arena, hotspots);
    const Remarks *remarks = remarks_attach(context, &options->remarks, hotspots->tree, &loops);
    if (!remarks)
        return false;
    Verdict *verdicts = ARENA_NEW_ARRAY(arena, Verdict, loops.count);
    for (size_t i = 0; i < loops.count; i++) {
        HotLoop *hot = loops.items[i];
        hot->build = toolchain_build(toolchain, site_compiler_options(hot->site), hot->loop->file);
        remark_check(arena, hot, &remarks[i], &verdicts[i]);
        hot->wants_syntax = wants_source_rules(options) && has_source_to_judge(hot) &&
                            !hot->site->children.count && !verdicts[i].vectorized &&
                            packing_of(measured_vectorization(hotspots, hot->site)) != PACKED_FULLY;
    }
    parse_loops(context, toolchain, hotspots->tree, &loops);
    for (size_t i = 0; i < loops.count; i++)
        judge_loop(arena, options, hotspots, loops.items[i], &verdicts[i]);
    return true;
}
