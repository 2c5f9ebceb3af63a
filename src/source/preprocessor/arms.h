// A file's #if groups, and which of their arms to read together. A group runs from #if to #endif,
// and an arm is one of its alternatives. An outline covers every arm that can be compiled.
//
// Arms that hold whole statements are read one after the other. These two cannot be, since that
// would open two blocks and close one:
//
//     #ifdef REVERSE
//     for (i = n; i--;) {
//     #else
//     for (i = 0; i < n; i++) {
//     #endif
//     }
//
// Such a group is called tangled. The file is then read in several passes, here two, with one arm
// of each tangled group in a pass.
//
// Feed the file through conditionals_read() and conditionals_note_code(), call
// conditionals_finish(), and then parse the active arms for as long as conditionals_next_pass() is
// true.
#pragma once

#include "ovannotate/source/outline.h"
#include "ovannotate/source/preprocessor.h"

enum { MOST_NESTING = 1000, MOST_PASSES = 32 };

typedef struct Arm Arm;

typedef struct {
    Arena *arena, *scratch; // for the branches, and for the rest
    ARRAY(Arm *) arms;      // in source order; the first stands for the file
    ARRAY(struct Group *) groups;
    Arm *current;
    bool mid_statement;
    unsigned depth, passes;
    unsigned too_deep_line; // where the nesting first passed the limit, or 0
} Conditionals;

Conditionals conditionals_create(Arena *arena, Arena *scratch);
// Takes the file's next preprocessor line. False when it is not of the #if family.
bool conditionals_read(Conditionals *conditionals, const PreprocessorLine *read, unsigned line);
// Tells of a piece of code in the current arm: how many blocks it opens (or closes, if negative),
// and whether a statement may end with it.
void conditionals_note_code(Conditionals *conditionals, int opens, bool ends_statement);
// The current arm's number, and whether no setting compiles it.
uint32_t conditionals_arm(const Conditionals *conditionals);
bool conditionals_in_dead_code(const Conditionals *conditionals);
// Closes what is still open, and fills in the outline's branches.
void conditionals_finish(Conditionals *conditionals, Outline *outline, const SourceFile *file);

// Chooses the arms of the next pass. False when all have been read.
bool conditionals_next_pass(Conditionals *conditionals);
bool arm_is_active(const Conditionals *conditionals, uint32_t arm);
const Branch *arm_branch(const Conditionals *conditionals, uint32_t arm);

// Whether the line is in a later arm of an #if that the branch is in.
bool branch_excludes_line(const Branch *branch, unsigned line);
