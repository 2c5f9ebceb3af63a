// Symbolic values: polynomials over atoms, which stand for whatever we cannot take apart.
#pragma once

#include "ovannotate/base/table.h"
#include "ovannotate/loops/syntax.h"

// An odd atom changes from one iteration to the next, and an even one does not.
typedef uint32_t Atom;
enum { ITERATION = 1, MOST_DEGREE = 4 };

typedef struct {
    Atom atoms[MOST_DEGREE]; // largest first; 0 where there are fewer
    long factor;
} Term;

// A bit for each variable whose value at the start of an iteration matters.
typedef uint64_t Carriers;

// Where a value comes from. Each operation passes on what its operands have.
typedef struct {
    const Node *load;   // a read of memory that changes with the iteration
    const Node *choice; // a condition that picked among integers or addresses
    bool unknown;       // something that we do not model
    bool run_time;      // a variable or memory, as opposed to constants alone
    bool optional;      // a condition that is the same in all iterations
    Carriers carried;
} ValueOrigin;

typedef enum { FOLD_SUM, FOLD_PRODUCT, FOLD_BITS, FOLD_EXTREME, FOLD_KINDS } Fold;

typedef struct {
    const Term *terms; // sorted; none for zero
    size_t count;
    ValueOrigin origin;
    // The variables of which this is the starting value, folded with things that do not use it.
    Carriers folds[FOLD_KINDS];
    bool is_comparison;
    // Of an address: the object that it points into, and the array within that object.
    Atom object, array;
    bool is_private; // the object is declared inside the loop
} Value;

typedef struct {
    Arena *arena;
    Table atoms;
    Atom count;
} Algebra;

// The same tag and key give the same atom.
Atom atom_named(Algebra *algebra, const char *tag, const void *key, size_t length, bool varies);
Atom atom_fresh(Algebra *algebra);

Value value_integer(Algebra *algebra, long number);
Value value_of_atom(Algebra *algebra, Atom atom);
Value value_unknown(Algebra *algebra);
// An atom for a function of the two: equal for equal operands.
Value value_apply(Algebra *algebra, const char *function, Value a, Value b);
Value value_add(Algebra *algebra, Value a, Value b);
Value value_subtract(Algebra *algebra, Value a, Value b);
Value value_multiply(Algebra *algebra, Value a, Value b);

ValueOrigin origin_join(ValueOrigin a, ValueOrigin b);
// The variables that folding one value into the other keeps as folds of that kind.
Carriers value_fold(Value a, Value b, Fold fold);

bool value_equal(Value a, Value b);
bool value_mentions(Value value, Atom atom);
bool value_varies(Value value);
bool value_is_integer(Value value, long *number);
// The factor of `atom`. False unless the value is linear in it, and nothing else in it varies.
bool value_slope(Algebra *algebra, Value value, Atom atom, Value *slope);
// The constant factor of `atom` where it stands alone in a term, or 0.
long value_factor(Value value, Atom atom);
