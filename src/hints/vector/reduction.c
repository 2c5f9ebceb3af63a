// The vector-reduction rule: a floating-point sum or its like that the compiler may not reorder.
#include "checks.h"

#include "ovannotate/source/queries/directives.h"

#include <string.h>

const Rule reduction_rule = {
    .name = "vector-reduction",
    .summary =
        "A hot loop accumulates floating-point values in an order that the compiler must keep.",
    .description =
        "A vector loop adds in another order, which changes the rounding, so compilers need leave "
        "to do it. The rule fires on a floating-point sum, product, minimum or maximum. It is "
        "silent "
        "where a reduction clause declares the variable, a pragma asks for vectorization, or the "
        "flags allow reordering, as -ffast-math and Intel's defaults do.",
    .before = "for (int i = 0; i < n; i++)\n"
              "    dot += x[i] * y[i];\n",
    .after = "#pragma omp simd reduction(+ : dot)\n"
             "for (int i = 0; i < n; i++)\n"
             "    dot += x[i] * y[i];\n",
};

static const char *advise(const Subject *subject, const Carry *carry)
{
    return arena_printf(
        subject->arena,
        carry->kind == CARRY_POSITION
            ? "find the value with %s simd reduction, and its place in a second loop"
        : carry->in_memory
            ? "accumulate in a local variable under %s simd reduction, if another order "
              "of rounding is acceptable, and store it after the loop"
            : "declare it with %s simd reduction, if another order of rounding is "
              "acceptable; short loops gain little",
        subject->spelling->omp);
}

bool reduction_check(const Subject *subject, Hint *hint)
{
    static const char *const nouns[] = {
        [CARRY_SUM] = "sum",
        [CARRY_PRODUCT] = "product",
        [CARRY_EXTREME] = "minimum or maximum",
        [CARRY_POSITION] = "minimum or maximum whose place is kept too",
    };
    const Build *build = &subject->hot->build;
    const Construct *loop = subject->hot->site->construct;
    if (loop->kind == CONSTRUCT_LAMBDA || loop_directive(loop) || loop_asks_simd(loop) ||
        subject->trace->is_short || build->reorders_sums)
        return false;
    ARRAY_EACH (carry, &subject->trace->carries) {
        const char *name = quote(subject, carry->target);
        // A clause lists the `total` of total[k] or total.x.
        const char *variable = arena_strndup(subject->arena, name, strcspn(name, "[.- "));
        if (carry->type != TYPE_REAL || carry->kind > CARRY_POSITION ||
            is_reduction_variable(loop, variable))
            continue;
        hint->brief = arena_printf(subject->arena, "ordered reduction into %s", name);
        hint->evidence = arena_printf(
            subject->arena, "%s %s a floating-point %s, which compilers keep in order %s", name,
            carry->target->kind == NODE_CALL && carry->target->type.kind != TYPE_REAL ? "makes"
                                                                                      : "is",
            nouns[carry->kind],
            build->whole ? "under these flags" : "unless built with -ffast-math");
        hint->advice = advise(subject, carry);
        if (subject->facts->verdict == ITERATIONS_INDEPENDENT || subject->facts->only_accumulates)
            hint->remedy = (Remedy){REMEDY_REDUCTION, subject->hot->loop};
        hint->at = position_of(subject, carry->target);
        return true;
    }
    return false;
}
