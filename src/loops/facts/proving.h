// The steps that draw conclusions from a walk.
#pragma once

#include "constraints.h"
#include "walker.h"

// overlap.c: how two references' places relate, before their subscripts are compared.
typedef enum {
    OVERLAP_NEVER,
    OVERLAP_IF_POINTERS_DO, // ruled out by ASSUME_NO_OVERLAP
    OVERLAP_UNKNOWN,        // any element of one may be any element of the other
    OVERLAP_BY_SUBSCRIPTS,  // they take the same steps, up to `shared_steps`
} Overlap;
Overlap overlap_of(const Walker *walker, const Reference *a, const Reference *b,
                   size_t *shared_steps);
// Whether a pointer is followed at that step or a later one.
bool follows_pointer(const Location *location, size_t from_step);

// subscripts.c: adds the equations that make the two subscripts equal, to a system that has the
// loops' bounds. Returns what that assumes.
Assumptions equate_subscripts(Algebra *algebra, System *system, Value first, Value second);

// dependences.c: appends the dependences between two references to the facts. The outermost
// `common` loops around each are taken to be the same loops.
void find_dependences(NestFacts *facts, const Reference *a, const Reference *b, size_t common);
void find_all_dependences(NestFacts *facts);

// scalars.c
void classify_variables(NestFacts *facts);
// Adds the reductions in memory. It needs the dependences.
void find_accumulators(NestFacts *facts);
// The scalar for a reference that is a reduction in memory, or NULL.
const Scalar *accumulator_of(const NestFacts *facts, const Reference *reference);

// surroundings.c
// Without this, any variable counts as read after any loop.
bool knows_all_reads(const Surroundings *around);
bool is_read_after(const Surroundings *around, const Variable *variable, const Node *loop);
// Whether the function sets a pointer on the way to one place from a pointer to the other.
bool pointers_are_related(Arena *arena, const Surroundings *around, const Location *a,
                          const Location *b);

// movement.c
// Whether the loop around the reference's own picks its row, as j does in u[j][donor].
bool stays_in_row(const Reference *reference);
// Whether two places in one array differ in a fixed subscript, as u[0][i] and u[n][i] do.
bool are_different_parts(Algebra *algebra, const Location *a, const Location *b);
bool same_location(const Location *a, const Location *b);
