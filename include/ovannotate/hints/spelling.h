// Spells directives and advice in a loop's language, so that one rule serves C, C++ and Fortran.
#pragma once

#include "ovannotate/loops/facts.h"
#include "ovannotate/source/tree.h"

typedef struct {
    const char *omp;           // what starts a directive: "#pragma omp"
    const char *parallel_loop; // "parallel for"
    const char *row;           // what a run of neighbouring elements of a matrix is called
    const char *selection;     // what chooses between two values without a branch
    const char *rounded;       // x to the nearest integer, without a call
    const char *fields;        // what a record's parts are called
    // Advice, each of which completes a sentence.
    const char *rule_out_overlap, *show_body, *fix_callee, *exchange;
} Spelling;

const Spelling *spelling_of(const SourceFile *file);
// The operator in a reduction clause: "+", "max", and "&" or "iand".
const char *reduction_operator(const SourceFile *file, Update update);
// All that a directive on the loop needs: " private(k) lastprivate(i) reduction(+ : s)", or "".
const char *loop_clauses(Arena *arena, const SourceFile *file, const NestFacts *facts);
// The conditions of some advice, such as ", if the arrays do not overlap", or "".
const char *assumptions_text(Arena *arena, Assumptions assumptions);
// "a, b and c".
const char *list_text(Arena *arena, Strings items);
