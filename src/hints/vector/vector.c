#include "vector.h"

#include "rules.h"

const Rule *const vector_rules[] = {&ratio_rule};
const size_t vector_rule_count = COUNT_OF(vector_rules);

bool vector_hints_add(Context *context, const Options *options, Hotspots *hotspots)
{
    if (strings_contain(&options->disabled_rules, ratio_rule.name))
        return true;
    ARRAY_EACH (site, &hotspots->sites)
        if ((*site)->shown && (*site)->kind == SITE_LOOP)
            ratio_check(context->arena, hotspots, *site);
    return true;
}
