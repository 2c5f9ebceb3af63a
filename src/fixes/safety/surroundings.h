// What the directives and functions around a loop, and those that it calls, allow. The facts know
// nothing of these: they speak of the loop's serial meaning.
#pragma once

#include "fixer.h"

// Whether no directive around the loop binds it as part of a nest, or runs it in a way that we do
// not know. Of its own directive, only the number of loops must be known.
bool surroundings_allow_edit(Arena *arena, const Subject *subject);
// Whether the loop's own directive shares out iterations, and has only clauses among `allowed`.
bool directive_is_plain(const Subject *subject, const char *allowed);
// Whether some clause of that kind, such as "private", lists the name.
bool directive_lists(const Construct *directive, const char *clauses, const char *name);
// Whether the order of the iterations matters in a way that the facts do not show.
bool has_hidden_order(Arena *arena, const Subject *subject);
// Whether a directive may stand in the loop's function.
bool function_takes_directives(Arena *arena, const Subject *subject, bool starts_threads);
// Whether a directive stands around the loop, or a team of threads may call its function.
bool may_run_in_region(Fixer *fixer, const Subject *subject);
// The nearest directive around the loop, other than its own, that has this word; or NULL.
const Construct *directive_around(const Subject *subject, const char *word);
