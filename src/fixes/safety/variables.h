// What the text says about a variable, and the facts do not.
#pragma once

#include "fixer.h"
#include "text/directive.h"

// Whether it is a Fortran argument or variable that need not have a value: optional, or a pointer.
bool may_be_absent(const Construct *loop, const Variable *variable);
// Whether the function reads it where the parse may not see that: under an #if, or in a directive.
bool may_be_read_unseen(const Construct *loop, const Variable *variable);
// Whether the value that the counter has after the loop may be used.
bool counter_may_be_read(const Subject *subject);
// Whether the nest uses a variable of which each thread may have its own.
bool uses_threadprivate(Fixer *fixer, const Subject *subject);
// Whether it is a maximum or minimum that a cast, which the syntax does not show, may make
// unsigned.
bool may_compare_unsigned(const Subject *subject, const Scalar *scalar);
// Lists the loop's scalars under the clauses that a directive on it needs. False if one of them
// has no such clause, or may not stand in one.
bool clauses_find(const Draft *draft, const Subject *subject, Clauses *clauses);
