// The state of a symbolic run, shared by the files that run expressions and statements.
#pragma once

#include "ovannotate/loops/trace.h"

// Compilers unroll a loop of up to about this many iterations away.
enum { MOST_UNROLLED = 8 };

// A variable, or a location in memory whose address is the same in all iterations.
typedef struct {
    size_t index;
    const Variable *variable; // NULL for memory
    const Node *target;       // the first assignment's, or NULL when the loop assigns none
    TypeKind type;
    bool is_local; // each iteration starts without it
    bool is_lost;  // its address is taken, so it may change unseen
    Carriers bit;
    bool is_counter;
    Value step;
    const struct Location *alias; // of a reference
} Cell;

typedef struct Location {
    Cell *cell; // or else:
    bool in_memory;
    Value value; // the address in memory, or the value of a temporary
} Location;

// One way through the iteration, up to some point.
typedef struct {
    bool reachable;
    ARRAY(const Value *) values; // by cell; NULL while it has its starting value
    const Node *condition;       // the innermost one that changes with the iteration, or NULL
    Value guard;                 // stands for all the conditions on the way
} Path;

typedef struct {
    const char *name;
    Path path;
    bool passed;
} Label;

// A function's activation, or the loop's body.
typedef struct Frame {
    const Node *call; // the outermost one, in the loop's text; NULL in the body itself
    unsigned depth;
    Value object;
    Cell *result;
    Location returned_location;
    unsigned return_count;
    Path returned;
    Path *broken, *continued; // where those jumps go; `broken` is NULL where it leaves the loop
    Path *iteration_end;      // where a lambda's return goes
    const Path *switched;     // at the innermost switch
    bool has_default;
    const Node *entry_condition;
    size_t jump_count;
    bool in_arm; // of an if
    size_t calls_before_arm;
    ARRAY(Label) labels;
} Frame;

typedef struct {
    Arena *arena;
    Algebra *algebra;
    const LoopSyntax *syntax;
    Trace *trace;
    ARRAY(Cell *) cells;
    Table variables, addresses; // their cells
    Table lost_objects;         // by atom: those that may change unseen
    unsigned bit_count;
    bool knows_assignments;
    Carriers used;     // by a store, an address, a call or an exit
    Carriers selected; // changed under a condition
    Path path;
    Frame *frame;
    size_t steps;
    bool failed;
} Machine;

// cells.c
Cell *cell_create(Machine *machine);
Cell *variable_cell(Machine *machine, const Variable *variable);
Value variable_atom(Machine *machine, const Variable *variable);
Value cell_start(Machine *machine, Cell *cell);
Value cell_read(Machine *machine, Cell *cell);
void cell_write(Machine *machine, Cell *cell, Value value);
Value location_read(Machine *machine, Location location, const Node *node);
void location_write(Machine *machine, Location location, const Node *node, Value value);
void location_lose(Machine *machine, Location location);
bool object_is_lost(const Machine *machine, Value address);
void access_record(Machine *machine, const Node *node, Value address, bool is_store);
// The node itself, or the call that led to it.
const Node *node_in_loop(const Machine *machine, const Node *node);

// expressions.c
Value evaluate(Machine *machine, const Node *node);
Location evaluate_location(Machine *machine, const Node *node);
Location element_location(Machine *machine, Value array, Value index, const Node *element);

// calls.c
Location run_call(Machine *machine, const Node *call);
void bind_variable(Machine *machine, const Variable *variable, const Node *initializer);

// statements.c
Value run_statement(Machine *machine, const Node *node);
void path_merge(Machine *machine, Path *into, const Path *other);
void leave_loop(Machine *machine, const Node *jump);
