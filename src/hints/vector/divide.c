// The vector-divide rule: an integer division, or a floating-point one by a fixed value.
#include "checks.h"

const Rule divide_rule = {
    .name = "vector-divide",
    .summary = "A hot loop divides in every iteration where it need not.",
    .description =
        "x86 and NEON have no vector instruction for integer division, and the scalar one is slow. "
        "The rule fires on / and % by a value that the compiler cannot know, which typically "
        "recovers two indices from one. It also fires on a floating-point division by a value that "
        "the loop does not change, when the flags forbid the compiler to use the reciprocal.",
    .before = "for (int cell = 0; cell < nx * ny; cell++)\n"
              "    total += u[cell / nx + 1][cell % nx + 1];\n",
    .after = "for (int j = 0; j < ny; j++)\n"
             "    for (int i = 0; i < nx; i++)\n"
             "        total += u[j + 1][i + 1];\n",
};

static bool describe_integer(const Subject *subject, const Division *division, Hint *hint)
{
    hint->brief = "integer division";
    hint->evidence = arena_printf(subject->arena,
                                  "%s divides integers by a run-time value, which is "
                                  "slow and has no vector instruction on x86",
                                  quote(subject, division->node));
    hint->advice = division->divisor_varies || !division->of_counter
                       ? "precompute it, or use floating point if the values allow"
                       : "use nested loops (with collapse if they are parallel) or a comparison "
                         "instead of recovering indices by / and %";
    hint->at = position_of(subject, division->node);
    return true;
}

bool divide_check(const Subject *subject, Hint *hint)
{
    const Build *build = &subject->hot->build;
    ARRAY_EACH (division, &subject->trace->divisions)
        if (!division->is_real)
            return describe_integer(subject, division, hint);
    if (!build->whole || build->reorders_sums ||
        strings_contain(&build->words, "-freciprocal-math"))
        return false;
    ARRAY_EACH (division, &subject->trace->divisions) {
        if (division->divisor_varies)
            continue;
        hint->brief = "division by a fixed value";
        const Node *culprit = division->divisor ? division->divisor : division->node;
        hint->evidence = arena_printf(
            subject->arena,
            division->divisor ? "every iteration divides by %s, which the loop does not change"
                              : "%s divides by a value that the loop does not change",
            quote(subject, culprit));
        hint->advice = "multiply by a reciprocal that is computed before the loop, if a change in "
                       "the last bit is acceptable";
        hint->at = position_of(subject, culprit);
        if (division->divisor)
            hint->remedy = (Remedy){REMEDY_RECIPROCAL, subject->hot->loop, division->node};
        return true;
    }
    return false;
}
