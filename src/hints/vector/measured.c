// What a loop's measured length and arrays mean for the advice. Only a recording with registers has
// them.
#include "checks.h"

#include "ovannotate/base/words.h"

#include <math.h>

// From the first length on, vectors repay their set-up. A core's own cache holds the first size,
// and its part of the shared cache does not hold the second.
enum { LEAST_IF_LONG = 16, MOST_BYTES_IF_CACHED = 1 << 20, LEAST_BYTES_IF_LARGE = 16 << 20 };

bool is_measured_short(const LoopExtent *extent)
{
    return extent->is_unrolled || (extent->length && extent->length < LEAST_IF_LONG);
}

bool is_measured_long(const LoopExtent *extent)
{
    return extent->length >= LEAST_IF_LONG;
}

static double for_each_thread(const Subject *subject, double bytes)
{
    const Site *site = subject->hot->site;
    return bytes / fmax(1, site->figures[site->run].threads);
}

bool stays_in_cache(const Subject *subject, double bytes)
{
    return bytes && for_each_thread(subject, bytes) <= MOST_BYTES_IF_CACHED;
}

bool outgrows_cache(const Subject *subject, double bytes)
{
    return for_each_thread(subject, bytes) >= LEAST_BYTES_IF_LARGE;
}

bool suits_measured_length(const Subject *subject, const Rule *rule)
{
    return !is_measured_short(&subject->extent) ||
           !word_in(rule->name, "copy fusion vector-divide vector-exit vector-branch");
}
