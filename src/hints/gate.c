// Finds the hint that makes --fail-on fail. An addressed hint never does. A run-difference hint
// only counts when a later run is slower than the first, by at least the given percentage.
#include "ovannotate/hints/hints.h"

static bool trips(const HintOptions *options, const Hint *hint)
{
    if (hint->addressed || !strings_contain(&options->fail_on, hint->rule))
        return false;
    return !same_string(hint->rule, "run-difference") ||
           (hint->slowdown_percent > 0 && hint->slowdown_percent >= options->difference_percent);
}

static const Hint *first_tripping(const HintOptions *options, const Hints *hints)
{
    ARRAY_EACH (hint, hints)
        if (trips(options, *hint))
            return *hint;
    return NULL;
}

const Hint *hints_tripped_gate(const HintOptions *options, const Hotspots *hotspots,
                               const Site **site)
{
    ARRAY_EACH (each, &hotspots->sites) {
        const Hint *hint = (*each)->shown ? first_tripping(options, &(*each)->hints) : NULL;
        *site = *each;
        if (hint)
            return hint;
    }
    *site = NULL;
    return first_tripping(options, &hotspots->hints);
}
