// The vector-dependence rule. It looks first for a variable that goes from one iteration to the
// next, and then for a store and a load of one array that can meet, as in `u[i] = u[i - 1] * c`.
#include "checks.h"

const Rule dependence_rule = {
    .name = "vector-dependence",
    .summary = "An iteration of a hot loop needs the result of an earlier one.",
    .description =
        "Vector lanes run neighbouring iterations at once, so none may wait for another. The rule "
        "fires on an element that one iteration writes and the next one reads, on a variable that "
        "is computed from its own last value and is no plain reduction, on a counter that steps "
        "only sometimes, and on an array that is updated through an index array. It is silent "
        "where a pragma declares the iterations independent.",
    .before = "for (int j = 0; j < m; j++)\n"
              "    for (int i = 1; i < n; i++)\n"
              "        u[j][i] -= l[j][i] * u[j][i - 1];\n",
    .after = "for (int i = 1; i < n; i++)      // arrays transposed\n"
             "    for (int j = 0; j < m; j++)  // independent systems side by side\n"
             "        u[i][j] -= l[i][j] * u[i - 1][j];\n",
};

// Pairs of accesses are compared, so a generated loop with thousands is left alone.
enum { MOST_ACCESSES = 1000 };

static const char RECURRENCE_ADVICE[] = "vectorize across independent problems instead, or give "
                                        "the recurrence a loop of its own so that the rest can be";

// Fills in the hint, or returns false for a plain reduction, which has a rule of its own.
static bool describe_carry(const Subject *subject, const Carry *carry, Hint *hint)
{
    const char *what;
    switch (carry->kind) {
    case CARRY_SCAN:
        what = "is a running total that each iteration also uses";
        hint->advice = "give the prefix sum a loop of its own, or use OpenMP's scan "
                       "(reduction(inscan, ...))";
        break;
    case CARRY_COUNTER:
        what = "steps in some iterations only, so each one's position depends on all before it";
        hint->advice = "compilers rarely vectorize such packing: move any heavy work to a second "
                       "loop over the packed elements";
        break;
    case CARRY_CHASE:
        what = "is read from where its last value points, so each load waits for the one before";
        hint->advice = "keep the elements in an array, in the order in which they are visited";
        break;
    case CARRY_RECURRENCE:
        what = "is computed from its value in the iteration before";
        hint->advice = RECURRENCE_ADVICE;
        break;
    default:
        return false;
    }
    const char *name = quote(subject, carry->target);
    if (carry->target->kind == NODE_CALL && carry->name)
        name = arena_printf(subject->arena, "%s, in %s,", carry->name, name);
    hint->brief =
        arena_printf(subject->arena, "dependence on %s", carry->name ? carry->name : name);
    hint->evidence = arena_printf(subject->arena, "%s %s", name, what);
    hint->at = position_of(subject, carry->target);
    return true;
}

// Whether `a`, one iteration later, is at the address that `b` has now.
static bool follows(Algebra *algebra, const Access *a, const Access *b)
{
    return a->is_regular && b->is_regular && value_equal(a->stride, b->stride) &&
           value_equal(value_add(algebra, a->address, a->stride), b->address);
}

// Whether the same iteration has already read or written the load's address ahead of `before`.
// Compilers then reuse that value, and the load is no obstacle.
static bool is_repeated(const Trace *trace, const Access *load, const Access *before)
{
    for (const Access *earlier = trace->accesses.items; earlier < before; earlier++)
        if (earlier != load && (earlier->is_store || load > before) &&
            value_equal(earlier->address, load->address))
            return true;
    return false;
}

// Fills in the hint if the two accesses to one array conflict. Comparing their pointers compares
// their order of execution.
static bool describe_pair(const Subject *subject, const Access *store, const Access *load,
                          Hint *hint)
{
    Trace *trace = subject->trace;
    const char *format;
    if (load < store && follows(&trace->algebra, load, store) && !is_repeated(trace, load, load)) {
        format = "reads what the iteration before wrote to";
        hint->advice = RECURRENCE_ADVICE;
    } else if (load > store && follows(&trace->algebra, store, load) &&
               !is_repeated(trace, load, store)) {
        format = "must be read before the next iteration overwrites it as";
        hint->advice = "read it into a variable at the top of the loop, before the store";
    } else if (store->address.origin.load || load->address.origin.load) {
        format = value_equal(store->address, load->address)
                     ? NULL
                     : "may be the element that another iteration writes as";
        hint->advice = "if no two iterations touch one element, say so with #pragma omp simd; "
                       "otherwise colour or reorder them so that they do not";
    } else {
        return false;
    }
    const char *read = quote(subject, load->node);
    hint->brief = arena_printf(subject->arena, "dependence on %s", read);
    hint->evidence =
        format ? arena_printf(subject->arena, "%s %s %s", read, format, quote(subject, store->node))
               : arena_printf(subject->arena,
                              "%s is read and written through %s, and two "
                              "iterations may meet in one element",
                              read, quote(subject, store->address.origin.load));
    hint->at = position_of(subject, load->node);
    return true;
}

bool dependence_check(const Subject *subject, Hint *hint)
{
    const Trace *trace = subject->trace;
    const Construct *loop = subject->hot->site->construct;
    if (loop->kind == CONSTRUCT_LAMBDA || loop_directive(loop) || loop_asks_simd(loop))
        return false;
    ARRAY_EACH (carry, &trace->carries)
        if (describe_carry(subject, carry, hint))
            return true;
    if (trace->accesses.count > MOST_ACCESSES)
        return false;
    ARRAY_EACH (store, &trace->accesses) {
        if (!store->is_store || store->is_optional)
            continue;
        ARRAY_EACH (load, &trace->accesses)
            if (!load->is_store && !load->is_optional &&
                load->address.array == store->address.array &&
                describe_pair(subject, store, load, hint))
                return true;
    }
    return false;
}
