#include "vector.h"

#include "ovannotate/base/words.h"

#include "attach_remarks.h"
#include "checks.h"
#include "ovannotate/loops/parse.h"

const Rule *const vector_rules[] = {
    &ratio_rule,  &remark_rule, &flags_rule,  &call_rule,   &exit_rule,      &dependence_rule,
    &gather_rule, &branch_rule, &stride_rule, &divide_rule, &reduction_rule, &nest_rule,
};
const size_t vector_rule_count = COUNT_OF(vector_rules);

enum { MOST_HINTS_FOR_A_LOOP = 3 };

// Most important first. What a loop with a blocker would need next is not worth saying yet.
static const struct {
    const Rule *rule;
    Check *check, *check_tokens;
    bool is_blocker, yields_to_blocker;
} SOURCE_RULES[] = {
    {&call_rule, call_check, .is_blocker = true},
    {&exit_rule, exit_check, exit_check_tokens, .is_blocker = true},
    {&dependence_rule, dependence_check, .is_blocker = true},
    {&gather_rule, gather_check, gather_check_tokens},
    {&branch_rule, branch_check},
    {&stride_rule, stride_check},
    {&divide_rule, divide_check},
    {&reduction_rule, reduction_check, .yields_to_blocker = true},
};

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

// A library's loop, of which each kernel has a copy, says nothing about the kernel.
static bool has_source_to_judge(const HotLoop *hot)
{
    Language language = hot->loop->file->language;
    return (language == LANGUAGE_C || language == LANGUAGE_CXX) && !hot->site->edited &&
           !site_hotspot(hot->site)->instance &&
           (hot->loop->kind == CONSTRUCT_LAMBDA || hot->loop->form != LOOP_GOTO);
}

static bool wants_source_rules(const HintOptions *options)
{
    for (size_t i = 0; i < COUNT_OF(SOURCE_RULES); i++)
        if (is_enabled(options, SOURCE_RULES[i].rule))
            return true;
    return false;
}

static void apply_source_rules(const Subject *subject, const HintOptions *options,
                               const char *agreeing, Hints *hints)
{
    bool blocked = false;
    for (size_t i = 0; i < COUNT_OF(SOURCE_RULES) && hints->count < MOST_HINTS_FOR_A_LOOP; i++) {
        Check *check = subject->trace ? SOURCE_RULES[i].check : SOURCE_RULES[i].check_tokens;
        Hint hint = {SOURCE_RULES[i].rule->name};
        if (!check || !is_enabled(options, SOURCE_RULES[i].rule) ||
            (agreeing && !word_in(hint.rule, agreeing)) ||
            (blocked && SOURCE_RULES[i].yields_to_blocker) || !check(subject, &hint))
            continue;
        blocked |= SOURCE_RULES[i].is_blocker;
        hint_add(subject->arena, hints, hint);
    }
}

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
    hint = (Hint){nest_rule.name};
    if (hot->wants_syntax)
        add_source_hints(arena, options, hot,
                         packing_of(measured) == PACKED_MOSTLY ? COST_RULES : verdict->agreeing,
                         &hints);
    else if (hot->site->children.count && has_source_to_judge(hot) && !verdict->vectorized &&
             is_enabled(options, &nest_rule) && nest_check(&(Subject){arena, hot}, &hint))
        hint_add(arena, &hints, hint);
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
    if (is_enabled(options, &flags_rule))
        flags_check(arena, hotspots);
    return true;
}
