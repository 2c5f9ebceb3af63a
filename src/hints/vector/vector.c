// Runs the vector rules on each hot loop. Evidence about the binary comes first: MAQAO's analysis
// and the compiler's remarks. It decides which loops are worth judging, and which rules on the
// source may fire. A loop that the compiler vectorized gets no hint from its source; one that it
// refused because of a call can get vector-call, but not vector-reduction.
#include "checks.h"

#include "ovannotate/base/words.h"
#include "ovannotate/loops/attach_remarks.h"

enum { MOST_HINTS_FOR_A_LOOP = 3 };

static bool is_enabled(const HintOptions *options, const Rule *rule)
{
    return !strings_contain(&options->disabled_rules, rule->name);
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
static void add_source_hints(const Review *review, const HotLoop *hot, const char *agreeing,
                             Hints *hints)
{
    const HintOptions *options = review->options;
    Subject subject = {review->arena,
                       hot,
                       NULL,
                       spelling_of(hot->loop->file),
                       loops_facts(review->loops, hot->loop),
                       loops_facts(review->loops, outer_loop(hot->loop))};
    Arena *scratch = arena_create();
    if (hot->source->syntax.loop && !hot->source->syntax.uses_intrinsics)
        subject.trace = trace_loop(scratch, &hot->source->syntax);
    if (hot->source->syntax.loop ? subject.trace != NULL
                                 : !construct_has_loops(hot->loop) && !loop_has_arms(hot->loop))
        apply_source_rules(&subject, options, agreeing, hints);
    arena_destroy(scratch);
}

// Gives one loop all its hints.
static void judge_loop(const Review *review, const HotLoop *hot, const Verdict *verdict)
{
    Arena *arena = review->arena;
    const HintOptions *options = review->options;
    const Hotspots *hotspots = review->hotspots;
    Hints hints = {0};
    Hint hint, *remark = NULL;
    const Vectorization *measured = measured_vectorization(hotspots, hot->site);
    if (is_enabled(options, &ratio_rule) && ratio_check(arena, measured, hot, &hint))
        hint_add(arena, &hints, hint);
    if (verdict->hint.evidence && is_enabled(options, &remark_rule))
        remark = hint_add(arena, &hints, verdict->hint);
    size_t known = hints.count;
    bool wants_source = hot->source && !verdict->vectorized;
    if (wants_source && !hot->site->children.count && packing_of(measured) != PACKED_FULLY)
        add_source_hints(review, hot,
                         packing_of(measured) == PACKED_MOSTLY ? COST_RULES : verdict->agreeing,
                         &hints);
    else if (wants_source && hot->site->children.count)
        apply_source_rules(&(Subject){arena, hot}, options, NULL, &hints);
    // Advice from the source is more to the point than what fits the compiler's phrase.
    if (remark && hints.count > known)
        remark->advice = NULL;
    ARRAY_EACH (each, &hints)
        ARRAY_PUSH(arena, &hot->site->hints, *each);
}

bool vector_hints_add(Context *context, const Review *review)
{
    const HotLoops *loops = &review->loops->hot;
    const Remarks *remarks =
        remarks_attach(context, &review->options->remarks, review->hotspots->tree, loops);
    for (size_t i = 0; remarks && i < loops->count; i++) {
        Verdict verdict = {0};
        remark_check(review->arena, loops->items[i], &remarks[i], &verdict);
        judge_loop(review, loops->items[i], &verdict);
    }
    return remarks != NULL;
}
