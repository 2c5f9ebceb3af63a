// What one iteration of a loop does, found by running its syntax on symbolic values.
//
// Every node here is in the loop's own text: what happens in an inlined function is put on its
// call.
#pragma once

#include "ovannotate/loops/value.h"

typedef struct {
    const Node *node;
    Value address;
    long size; // 0 in a template
    bool is_store;
    bool is_optional; // under a condition that is the same in all iterations
    bool is_regular;  // the address moves by `stride` bytes in each iteration
    Value stride;
    bool follows_outer; // the next iteration of the loop around it takes the next element
    bool jumps_outer;   // or else it takes one far away
    bool through_row;   // of a table of row pointers, which the loop walks down
} Access;

typedef enum {
    CARRY_SUM,
    CARRY_PRODUCT,
    CARRY_EXTREME,
    CARRY_POSITION,   // a minimum or maximum, together with where it is
    CARRY_SCAN,       // a running total that the loop also uses
    CARRY_COUNTER,    // it steps in some iterations only, and the loop uses it
    CARRY_CHASE,      // the next one is read from where this one points
    CARRY_RECURRENCE, // any other way to depend on its own last value
} CarryKind;

// A variable, or one place in memory, whose value goes from each iteration to the next. Counters
// with a fixed step are not listed.
typedef struct {
    CarryKind kind;
    const Node *target; // where it is first assigned
    const char *name;   // of a variable, else NULL
    TypeKind type;
    bool in_memory; // not a local variable, so other code could see each step
} Carry;

typedef struct {
    const Node *node;
    const Callee *callee;
} CallMade;

// A way out that depends on the loop's data.
typedef struct {
    const Node *node; // the jump, or NULL for the loop's own condition
    const Node *condition;
} Exit;

// Of something that changes by something that the compiler cannot know.
typedef struct {
    const Node *node;
    const Node *divisor; // NULL when it is in an inlined function
    bool is_real, divisor_varies;
    bool of_counter; // the dividend moves by a fixed step
} Division;

typedef struct {
    Algebra algebra;
    ARRAY(Access) accesses; // in the order of execution
    ARRAY(Carry) carries;
    ARRAY(CallMade) calls; // those that stay calls
    ARRAY(Exit) exits;
    ARRAY(Division) divisions;
    const Node *data_switch; // the condition of a switch on data, or NULL
    const Variable *outer_counter;
    bool is_short; // it counts up to a small constant
} Trace;

// NULL when the loop is not innermost, even with its short inner loops unrolled, or is too large.
Trace *trace_loop(Arena *arena, const LoopSyntax *syntax);
