// The one way in which placement chooses, be it among files, functions, directives or loops.
//
// Each candidate is held to named constraints, and pays for those that it breaks. The cheapest wins
// if it leads every other by MARGIN. It is exact when it broke none; otherwise the doubt of the
// dearest broken constraint tells the user why it is inferred.
//
//     "k.c:5-9", innermost     breaks             cost
//     the loop on line 6       INNERMOST          4
//     the loop on line 8       NO_MOVED_LINE      2       inferred
#pragma once

#include "ovannotate/source/outline.h"

enum { MARGIN = 2, FORBIDDEN = 1000 };

typedef struct {
    int cost;          // the rarer the exception, the higher
    const char *doubt; // NULL when the constraint only ranks candidates, and the winner stays exact
} Constraint;

typedef struct {
    const Construct *construct;
    SourceFile *file;
    int cost;
    const Constraint *broken; // the dearest that has a doubt, or NULL
} Candidate;
typedef ARRAY(Candidate) Candidates;

void require(Candidate *candidate, const Constraint *constraint, bool holds);
// Why the candidate would only be inferred, or NULL.
const char *doubt_about(const Candidate *candidate);
// Drops the forbidden candidates, and those that the cheapest leads by the margin. Returns the one
// that is left, or NULL when there are none or several.
const Candidate *keep_cheapest(Candidates *candidates);
Candidates candidates_from(Arena *arena, const Constructs *constructs);
Constructs constructs_of(Arena *arena, const Candidates *candidates);
