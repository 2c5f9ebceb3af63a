#include "said.h"

const Hint *hint_of(const Hints *hints, const char *rule)
{
    ARRAY_EACH (hint, hints)
        if (same_string((*hint)->rule, rule))
            return *hint;
    return NULL;
}

bool row_has_hint(const Hotspots *hotspots, size_t row, const char *rule)
{
    const Site *site = site_of_row(hotspots, row);
    REQUIRE(site);
    return hint_of(&site->hints, rule) != NULL;
}

const Hint *row_hint(const Hotspots *hotspots, size_t row, const char *rule)
{
    if (!row_has_hint(hotspots, row, rule))
        test_fail("row %zu has no %s", row, rule);
    return hint_of(&site_of_row(hotspots, row)->hints, rule);
}

const Hint *run_hint(const Hotspots *hotspots, const char *rule)
{
    const Hint *hint = hint_of(&hotspots->hints, rule);
    if (!hint)
        test_fail("the run has no %s", rule);
    return hint;
}
