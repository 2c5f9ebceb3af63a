// A recording has the time of each line and function, and so shows which parts of a loop's text
// hardly run.
#include "checks.h"

#include "ovannotate/model/precision.h"

#include <strings.h>

// Masks would make every iteration do what the branch now skips.
static bool has_idle_arms(const Subject *subject, const SiteLines *lines)
{
    size_t idle = 0, all = 0;
    ARRAY_EACH (store, &subject->facts->references) {
        if (!store->is_store || !store->is_conditional)
            continue;
        unsigned line = position_of(subject, store->node).line;
        idle += line && !site_lines_reach(lines, line, line);
        all++;
    }
    return 2 * idle > all;
}

bool blames_idle_code(const Subject *subject, const Hint *hint)
{
    enum { LINES_AFTER = 2 };
    const Site *site = subject->hot->site;
    // gfortran gives all the code of a long statement or a WHERE to one of its lines.
    if (!subject->sampled || site->children.count || source_is_fortran(site->file))
        return false;
    SiteLines lines = site_lines(subject->arena, subject->sampled->profile, site);
    if (!lines.count ||
        !seconds_are_reliable(site->seconds / 2, &subject->sampled->profile->runs.items[site->run]))
        return false;
    // A slow instruction's samples land on its own line or just after it.
    if (hint->rule == call_rule.name || hint->rule == divide_rule.name)
        return hint->at.line &&
               !site_lines_reach(&lines, hint->at.line, hint->at.line + LINES_AFTER);
    return hint->rule == branch_rule.name && (subject->hindrances & HINDERED_BY_GUARD) &&
           has_idle_arms(subject, &lines);
}

bool is_minor_callee(const Subject *subject, const Callee *callee)
{
    static const double least_part = 0.2;
    if (!subject->sampled)
        return false;
    double share = 0;
    ARRAY_EACH (site, &subject->sampled->ranked)
        if ((*site)->kind == SITE_FUNCTION && (*site)->construct->name &&
            strcasecmp((*site)->construct->name, callee->name) == 0)
            share += (*site)->share;
    return share < least_part * subject->hot->site->share;
}
