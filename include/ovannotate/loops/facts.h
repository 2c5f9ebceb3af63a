// The facts about a loop and everything in it, the same for every language. Rules and fixes read
// these. A claim here is proved, given its `assumes`; whatever is not proved is unknown.
//
//     for (j = 0; j < n; j++) {        loops:       j, and k inside it
//         t = 2 * y[j];                scalars:     t and k are private
//         for (k = 0; k < n; k++)      references:  y[j], c[j] (read and written), b[k][j]
//             c[j] += t * b[k][j];     dependence:  c[j] to c[j], with the directions "=<"
//     }                                verdict:     independent, if the pointers do not overlap
#pragma once

#include "ovannotate/loops/syntax.h"
#include "ovannotate/loops/value.h"
#include "ovannotate/model/iterations.h"

enum { MOST_NEST_DEPTH = 12 };

typedef struct Reference Reference;

// One loop of the nest.
typedef struct NestLoop NestLoop;
struct NestLoop {
    const Node *node;
    const NestLoop *parent; // NULL for the loop that the facts are about
    ARRAY(const NestLoop *) children;
    unsigned depth;      // 0 for that loop
    bool is_inlined;     // it stands in a function that the nest calls
    bool is_conditional; // some iterations of its parent may skip it
    bool continues;      // a jump may skip the rest of its body
    bool ends_early;     // a jump may leave it

    // A counted loop steps one integer towards a bound that no statement assigns. Of any other
    // loop `counter` is NULL, and only `atom` is set.
    const Variable *counter;
    Atom atom;         // stands for the counter in subscripts and bounds
    Value first, last; // inclusive; `last` is the smaller one when the loop counts down
    long step;         // negative when it counts down; 1 or -1 also when `step_is_variable`
    bool step_is_variable;
    const Node *bound; // the expression that the counter is compared with
    bool is_canonical; // its header does nothing else, so OpenMP accepts it

    // In one iteration, without the loops inside.
    unsigned operations; // floating-point ones; a call of the math library counts as ten
    unsigned statements;

    // Events in the nest are numbered in the order of the text. These are the loop's first, its
    // condition's, its body's, and the ones just past its body and past the whole loop.
    size_t start, first_test, body_start, body_end, end;
};

// A place in memory, as the way to it from a variable. With `Grid *g`, g->rows[i][j] is
// g, POINTER, INDEX 0, FIELD rows, POINTER, INDEX i, POINTER, INDEX j.
typedef enum { STEP_POINTER, STEP_INDEX, STEP_FIELD, STEP_ANYWHERE } StepKind;
typedef struct {
    StepKind kind;
    Value index;
    const char *field;
} Step;
typedef struct {
    const Variable *root; // NULL when the place could be anywhere
    const Step *steps;
    size_t count;
    const NestLoop *home; // the loop whose body declares the root, or NULL
} Location;

// How a statement folds a value into a variable: `s += x`, `s = s * x`, `if (x > s) s = x`.
typedef enum {
    UPDATE_NONE,
    UPDATE_SUM,
    UPDATE_PRODUCT,
    UPDATE_MAX,
    UPDATE_MIN,
    UPDATE_AND, // of bits, as are the next two
    UPDATE_OR,
    UPDATE_XOR,
} Update;

// A read or a write of memory. Plain scalars are not memory: see Scalar.
struct Reference {
    const Node *node; // in the nest's own text: for an inlined function's, the call
    Location location;
    Type type;
    const NestLoop *loop; // the innermost one around it
    size_t event;
    bool is_store;
    bool is_conditional;
    bool in_header; // of `loop`
    Update update;
};

// Two references that may touch the same element, at least one of which writes it.
typedef struct {
    const Reference *source, *sink; // the source runs first
    // A character for each loop around both, outermost first: the source's iteration is earlier
    // ('<'), the same ('='), later ('>'), or any of these ('*').
    char directions[MOST_NEST_DEPTH + 1];
    bool is_certain; // it does happen, in a loop that is long enough
} Dependence;

typedef enum {
    ROLE_PRIVATE,      // each iteration assigns it before reading it, and nothing reads it later
    ROLE_LAST_PRIVATE, // the same, but the last iteration's value may be read after the loop
    ROLE_REDUCTION,    // it is only ever updated, by one operator
    ROLE_CARRIED,      // an iteration reads what an earlier one assigned
    ROLE_UNCLEAR,      // it may be carried, or read after the loop with a value from any iteration
} Role;

// Who may read a value that not every iteration assigns.
typedef enum {
    UNCERTAIN_NEXT_ITERATION,
    UNCERTAIN_LATER_CODE,
    UNCERTAIN_UNFOLLOWED_CODE, // the function has a goto, or a part that was not read
} Uncertainty;

// A variable that is declared outside the loop and assigned in it, other than its counter. Also a
// place in memory that is the same in all iterations and only updated, such as force[0].
typedef struct {
    Role role;
    const Variable *variable; // NULL for a place in memory
    const Node *target;       // where it is first assigned
    TypeKind type;
    Update update;       // of a reduction, and of a carried variable that is only ever stepped so
    bool is_conditional; // some iterations leave it as it is
    const Reference *reference; // for a place in memory
    Uncertainty uncertainty;    // of one whose role is unclear
} Scalar;

// Something that keeps the iterations in order, whatever the subscripts are.
typedef enum {
    EFFECT_CALL,       // of a function that may read or write anything
    EFFECT_EXIT,       // a jump out of the loop, or a call that never returns
    EFFECT_UNMODELLED, // a goto, a volatile object, or code that is not understood
} EffectKind;
typedef struct {
    EffectKind kind;
    const Node *node;
    const Callee *callee; // of a call, else NULL
} Effect;

typedef struct Surroundings Surroundings;

typedef struct {
    const NestLoop *loop;          // the one that these facts are about
    ARRAY(const NestLoop *) loops; // it and those inside it, in the order of the text
    ARRAY(Reference) references;
    ARRAY(Dependence) dependences; // not looked for when a scalar is carried
    // The same for references that may touch one element within one iteration, in either order.
    ARRAY(Dependence) meetings;
    ARRAY(Scalar) scalars;
    ARRAY(Effect) effects;
    // What it took to rule out the dependences that are not listed.
    Assumptions assumes;
    bool counter_is_read_later;
    bool is_too_large; // the lists are incomplete, and nothing is proved

    IterationVerdict verdict;
    // Unless the loop is independent or not counted, one of these says why.
    const Effect *blocking_effect;
    const Scalar *blocking_scalar;
    const Dependence *blocking_dependence;
    // It would be independent if each of its reductions in memory had a local accumulator.
    bool only_accumulates;

    const struct Walker *walker; // private
} NestFacts;

// What the rest of a function says about its loops: which variables are read after each, and which
// pointers are set from each other. Make it once for each function. `body` may be NULL.
const Surroundings *surroundings_survey(Arena *arena, const Node *body, bool is_whole);
// The loop that is the next statement after this one, or NULL.
const Node *surroundings_next_loop(const Surroundings *around, const Node *loop);
const NestFacts *nest_facts(Arena *arena, const LoopSyntax *syntax, const Surroundings *around);
// What running the iterations in another order assumes: also rounding, if it reduces reals.
Assumptions parallel_assumptions(const NestFacts *facts);

// How a reference's address changes from one iteration of a loop around it to the next.
typedef enum {
    MOVEMENT_NONE,
    MOVEMENT_NEXT,      // to the neighbouring element
    MOVEMENT_GAPS,      // by a constant number of elements, or to a field of the next struct
    MOVEMENT_ROW,       // to another row, or by a stride that only the run knows
    MOVEMENT_IRREGULAR, // by an index that is loaded, or computed in a way that is not affine
} Movement;
Movement reference_movement(const NestFacts *facts, const Reference *reference,
                            const NestLoop *loop);
// Whether a value, such as an inner loop's bound, changes with the iterations of `loop`.
bool value_moves_with(const NestFacts *facts, Value value, const NestLoop *loop);
// Whether `inner` may run a different number of times in each iteration of `outer`.
bool loop_length_moves_with(const NestFacts *facts, const NestLoop *inner, const NestLoop *outer);
// The number of iterations, or -1 when it is not a constant.
long loop_trip_count(const NestFacts *facts, const NestLoop *loop);
// The expression that the header sets the counter to, or NULL. A canonical loop has one.
const Node *loop_first_node(const NestLoop *loop);
bool loop_encloses(const NestLoop *outer, const NestLoop *inner);
// Whether a compiler must allow for the two being in the same array although they are reached
// through different variables or fields.
bool references_may_overlap(const NestFacts *facts, const Reference *a, const Reference *b);
// The index of the reference's last step: i for u[j][i]. 0 for a plain variable.
Value fastest_index(const Reference *reference);
// Whether two references go into the same array.
bool references_share_array(const Reference *a, const Reference *b);
// Whether two loads, or two stores, of one loop go through the same or neighbouring elements.
bool references_are_one_stream(const NestFacts *facts, const Reference *a, const Reference *b);

// The memory traffic of one iteration of a loop, without the loops inside it. Neighbouring
// elements count once: a[i - 1], a[i] and a[i + 1] are one stream.
typedef struct {
    unsigned loaded_bytes, stored_bytes;
    unsigned streams;
    // The part of those bytes that is the same in each iteration of some outer loop of this nest,
    // and so may come from a cache.
    unsigned reused_bytes;
    bool only_copies; // each store takes its value from one load, unchanged
} Traffic;
Traffic loop_traffic(const NestFacts *facts, const NestLoop *loop);

typedef ARRAY(const Variable *) Variables;

// Whether the facts' loop and one directly inside it can change places. The statements before and
// after the inner loop then get copies of the outer loop to themselves.
typedef struct {
    bool is_legal;
    Assumptions assumes;
    bool splits_before, splits_after;
    // Scalars that go from one of those three parts to another. Each must become an array with an
    // element for each iteration of the outer loop.
    Variables expanded;
    // Code after the nest may read a counter or scalar whose last value the swap can change.
    bool changes_last_values;
} Swap;
Swap nest_swap(Arena *arena, const NestFacts *facts, const NestLoop *inner);

// Whether two loops, of which the second directly follows the first, can become one.
typedef struct {
    bool is_legal;
    Assumptions assumes;
    unsigned depth;     // how many levels of the two nests become one
    bool bounds_differ; // by constants, so that a few iterations stay outside the fused loop
    // How many of the outer levels could still run in parallel: in these, the second loop uses
    // nothing that the first makes in an earlier iteration.
    unsigned free_depth;
    // One reference of the second loop for each array that it would then find in the cache.
    ARRAY(const Reference *) shared;
} Fusion;
Fusion nests_fuse(Arena *arena, const LoopSyntax *first, const LoopSyntax *second,
                  const Surroundings *around);
