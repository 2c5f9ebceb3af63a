// Questions about OpenMP directives.
//
// A directive is "outlined" when compilers move its body into a function of its own, as they do for
// parallel, task, taskloop, teams and target. Only those have rows of their own in a report.
#pragma once

#include "ovannotate/source/outline.h"

// Like directive_is_outlined(), these two take a construct of any kind.
//
// `task` or `taskloop`.
bool is_task_directive(const Construct *construct);
// One with `for` or `do`, which divides its loop's iterations among the threads.
bool is_worksharing_loop_directive(const Construct *construct);

// The nearest outlined directive at or around the construct, within its function. NULL when there
// is none, or the construct is NULL.
const Construct *outlined_around(const Construct *construct);
// How many other outlined directives lie around this one.
unsigned outlined_depth(const Construct *directive);
// Lists of outlined directives, in source order. Those of a scope leave out its lambdas'.
Constructs outlined_within(Arena *arena, const Construct *scope);
Constructs outlined_in_lambdas(Arena *arena, const Construct *scope);
Constructs outlined_in_file(Arena *arena, const SourceFile *file);
// Whether the scope has an outlined directive, in its own code or in a lambda at any depth.
bool holds_outlined_directive(const Construct *scope);
