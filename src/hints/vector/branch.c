// The vector-branch rule: a condition on the loop's data picks an index, or drives a switch.
#include "checks.h"

const Rule branch_rule = {
    .name = "vector-branch",
    .summary = "A condition on a hot loop's data decides where it reads, or which case runs.",
    .description =
        "Compilers turn a plain if into a mask, and the rule is silent about those. It fires where "
        "a condition on the data picks an index, since neighbouring lanes then read from different "
        "places and a plain load becomes a gather, and on a switch on the data. Load all the "
        "candidates, and select among the values.",
    .before = "int donor = flux[i] > 0 ? i - 1 : i;\n"
              "mass[i] = flux[i] * density[donor];\n",
    .after = "double left = density[i - 1], right = density[i];\n"
             "mass[i] = flux[i] * (flux[i] > 0 ? left : right);\n",
};

bool branch_check(const Subject *subject, Hint *hint)
{
    Arena *arena = subject->arena;
    ARRAY_EACH (access, &subject->trace->accesses) {
        ValueOrigin origin = access->address.origin;
        // vector-dependence reports an index that comes from an earlier iteration, and
        // vector-gather one that is loaded from memory.
        if (!origin.choice || origin.load || origin.carried || access->is_optional)
            continue;
        hint->brief = "a branch picks the indices";
        hint->evidence =
            arena_printf(arena, "%s picks the index in %s, so vector code needs a %s there",
                         quote(subject, origin.choice), quote(subject, access->node),
                         access->is_store ? "scatter" : "gather");
        hint->advice = access->is_store
                           ? "write each candidate element under its own condition instead"
                           : "load the candidate elements, and select among the values instead of "
                             "the indices";
        hint->at = position_of(subject, origin.choice);
        return true;
    }
    const Node *condition = subject->trace->data_switch;
    if (!condition)
        return false;
    hint->brief = "a switch on the data";
    hint->evidence = arena_printf(arena,
                                  "the switch on %s may take another case in each iteration, "
                                  "which few compilers turn into masks",
                                  quote(subject, condition));
    hint->advice = "group the elements by case and give each case a loop, or select with ?:";
    hint->at = position_of(subject, condition);
    return true;
}
