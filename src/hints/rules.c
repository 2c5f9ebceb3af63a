// The one table of rules, and running them.
#include "rules.h"

#include "vector/vector.h"

#include <math.h>

static const ProfileRule *const profile_rules[] = {
    &imbalance_rule, &serial_rule, &runtime_wait_rule, &scaling_rule, &run_difference_rule};

size_t rule_count(void)
{
    return COUNT_OF(profile_rules) + vector_rule_count;
}

const Rule *rule_at(size_t index)
{
    return index < COUNT_OF(profile_rules) ? &profile_rules[index]->rule
                                           : vector_rules[index - COUNT_OF(profile_rules)];
}

const Rule *rule_find(const char *name)
{
    for (size_t i = 0; i < rule_count(); i++)
        if (same_string(rule_at(i)->name, name))
            return rule_at(i);
    return NULL;
}

const Run *run_at(const Review *review, size_t run)
{
    return &review->hotspots->profile->runs.items[run];
}

void add_shared_finding(Review *review, Hint finding)
{
    Hint *shared = hint_add(review->arena, &review->hotspots->hints, finding);
    ARRAY_EACH (site, &shared->sites) {
        Hint *own = (*site)->hints.items[(*site)->hints.count - 1];
        own->finding = shared;
        own->advice = shared->advice;
        if (own->gain_seconds > 0)
            shared->gain_seconds = fmax(0, shared->gain_seconds) + own->gain_seconds;
    }
}

static void drop_disabled(const HintOptions *options, Hints *hints)
{
    ARRAY_KEEP(hint, hints, !strings_contain(&options->disabled_rules, (*hint)->rule));
}

// Largest gain first; the rest keep the rules' order.
static void sort_by_gain(Hints *hints)
{
    for (size_t i = 1; i < hints->count; i++) {
        Hint *hint = hints->items[i];
        size_t at = i;
        for (; at && hint->gain_seconds > fmax(0, hints->items[at - 1]->gain_seconds); at--)
            hints->items[at] = hints->items[at - 1];
        hints->items[at] = hint;
    }
}

bool hints_add(Context *context, const HintOptions *options, Toolchain *toolchain,
               Hotspots *hotspots)
{
    Review review = {context->arena, options, hotspots,
                     threading_by_run(context->arena, hotspots->profile)};
    for (size_t i = 0; i < COUNT_OF(profile_rules); i++)
        profile_rules[i]->check(&review);
    if (!vector_hints_add(context, options, toolchain, hotspots))
        return false;
    drop_disabled(options, &hotspots->hints);
    sort_by_gain(&hotspots->hints);
    ARRAY_EACH (site, &hotspots->sites)
        drop_disabled(options, &(*site)->hints);
    return true;
}
