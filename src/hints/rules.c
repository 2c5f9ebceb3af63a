// The one table of rules, and running them.
#include "rules.h"

#include "vector/vector.h"

#include <math.h>

size_t rule_count(void)
{
    return vector_rule_count;
}

const Rule *rule_at(size_t index)
{
    return vector_rules[index];
}

const Rule *rule_find(const char *name)
{
    for (size_t i = 0; i < rule_count(); i++)
        if (same_string(rule_at(i)->name, name))
            return rule_at(i);
    return NULL;
}

static void drop_disabled(const Options *options, Hints *hints)
{
    ARRAY_KEEP(hint, hints, !strings_contain(&options->disabled_rules, (*hint)->rule));
}

bool hints_add(Context *context, const Options *options, Hotspots *hotspots)
{
    if (!vector_hints_add(context, options, hotspots))
        return false;
    drop_disabled(options, &hotspots->hints);
    ARRAY_EACH (site, &hotspots->sites)
        drop_disabled(options, &(*site)->hints);
    return true;
}
