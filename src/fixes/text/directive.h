// Writes OpenMP directives as the file writes its own.
#pragma once

#include "draft.h"

// The variables that a directive names, by clause.
typedef struct {
    Strings privates, first_privates, last_privates;
    Strings reductions[UPDATE_XOR + 1];
} Clauses;

// The words in the letter case of the file's directives.
const char *directive_words(const Draft *draft, const char *words);
// One string for each clause: "private(j, t)", "reduction(+ : s)".
Strings clauses_words(const Draft *draft, const Clauses *clauses);
// Puts a directive such as "parallel for" before the loop, and notes the flag that it needs.
void directive_add(Draft *draft, const Subject *subject, const char *words, const Strings *clauses);
// Adds `simd`, if asked, and clauses to the loop's own directive. False if it is not spelled out.
bool directive_extend(Draft *draft, const Subject *subject, bool with_simd, const Strings *clauses);
