// Charges candidates for broken constraints, and keeps the cheapest.
#include "constraints.h"

void require(Candidate *candidate, const Constraint *constraint, bool holds)
{
    if (holds)
        return;
    candidate->cost += constraint->cost;
    if (constraint->doubt && (!candidate->broken || constraint->cost > candidate->broken->cost))
        candidate->broken = constraint;
}

const char *doubt_about(const Candidate *candidate)
{
    return candidate->broken ? candidate->broken->doubt : NULL;
}

const Candidate *keep_cheapest(Candidates *candidates)
{
    int least = FORBIDDEN - MARGIN;
    ARRAY_EACH (candidate, candidates)
        least = candidate->cost < least ? candidate->cost : least;
    ARRAY_KEEP(candidate, candidates, candidate->cost < least + MARGIN);
    return candidates->count == 1 ? candidates->items : NULL;
}

Candidates candidates_from(Arena *arena, const Constructs *constructs)
{
    Candidates candidates = {0};
    ARRAY_EACH (construct, constructs)
        ARRAY_PUSH(arena, &candidates, (Candidate){*construct, (*construct)->file});
    return candidates;
}

Constructs constructs_of(Arena *arena, const Candidates *candidates)
{
    Constructs constructs = {0};
    ARRAY_EACH (candidate, candidates)
        if (candidate->construct)
            ARRAY_PUSH(arena, &constructs, candidate->construct);
    return constructs;
}
