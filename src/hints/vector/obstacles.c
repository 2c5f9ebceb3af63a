// Lists all that hinders a loop, so that each rule can tell whether its own cure would be enough.
#include "checks.h"

#include "ovannotate/base/words.h"

#include <stdlib.h>

enum { SMALL_ARRAY_BYTES = 32 << 10, SHORT_LOOP = 8 };

long fixed_stride(const Access *access)
{
    long stride;
    return access->is_regular && value_is_integer(access->stride, &stride) && stride > -INT32_MAX
               ? labs(stride)
               : 0;
}

static bool has_two_subscripts(const Node *node)
{
    return node->kind == NODE_SUBSCRIPT && node->operands.items[0]->kind == NODE_SUBSCRIPT;
}

bool walks_column(const Access *access)
{
    long stride = fixed_stride(access);
    bool is_in_matrix = access->follows_outer || has_two_subscripts(access->node);
    return access->through_row ||
           (access->is_regular && is_in_matrix && (!stride || stride > CACHE_LINE_BYTES));
}

unsigned operations_in(const NestFacts *facts)
{
    unsigned operations = 0;
    ARRAY_EACH (loop, &facts->loops)
        operations += (*loop)->operations;
    return operations;
}

bool is_implied(const NestLoop *loop)
{
    return same_string(loop->node->name, IMPLIED_LOOP);
}

const NestLoop *loop_within(const NestFacts *outer, const NestFacts *inner)
{
    for (size_t i = 0; outer && inner && i < outer->loops.count; i++) {
        const NestLoop *loop = outer->loops.items[i];
        if (!loop->is_inlined && loop->parent &&
            (is_implied(loop) ? loop->node == inner->loop->node
                              : loop->node->start == inner->loop->node->start))
            return loop;
    }
    return NULL;
}

bool has_looked_up_length(const NestFacts *facts, const NestLoop *inner)
{
    return inner && inner->counter && loop_length_moves_with(facts, inner, facts->loop) &&
           !value_mentions(inner->last, facts->loop->atom) &&
           !value_mentions(inner->first, facts->loop->atom);
}

bool is_in_small_array(const Reference *reference)
{
    const Location *location = &reference->location;
    for (size_t i = 0; i < location->count; i++)
        if (location->steps[i].kind == STEP_POINTER)
            return false;
    return location->root && location->root->type.size &&
           location->root->type.size <= SMALL_ARRAY_BYTES;
}

bool is_short(const Subject *subject)
{
    const NestFacts *facts = subject->facts;
    // The bounds may be set further out, but an array of a few elements still limits the loop.
    ARRAY_EACH (reference, &facts->references)
        if (!reference->is_conditional && is_in_small_array(reference) &&
            reference_movement(facts, reference, facts->loop) == MOVEMENT_NEXT &&
            reference->location.root->type.size <= SHORT_LOOP * reference->type.size)
            return true;
    long count = loop_trip_count(facts, facts->loop);
    return subject->trace->is_short || (count >= 0 && count <= SHORT_LOOP);
}

bool touches_small_array(const Subject *subject, const Access *access)
{
    const NestFacts *facts = subject->facts;
    // An accessor's call also stands for its reads of the container, which do not move.
    ARRAY_EACH (reference, &facts->references)
        if (reference->node == access->node && reference_movement(facts, reference, facts->loop) &&
            is_in_small_array(reference))
            return true;
    return false;
}

bool is_contiguous(const NestFacts *facts)
{
    ARRAY_EACH (reference, &facts->references)
        if (reference_movement(facts, reference, reference->loop) > MOVEMENT_NEXT)
            return false;
    return true;
}

bool stays_scalar(const Subject *subject, const Callee *callee)
{
    const Build *build = &subject->hot->build;
    // Fortran has no errno, and gfortran calls glibc's vector functions under any flags.
    if (source_is_fortran(subject->hot->loop->file) &&
        (callee->kind == CALLEE_ROOT || callee->kind == CALLEE_MATH))
        return word_in(callee->name, "powi mod modulo amod dmod gamma dgamma log_gamma") ||
               starts_with(callee->name, "bessel");
    switch (callee->kind) {
    case CALLEE_EXTERNAL:
        return !build->links_whole;
    case CALLEE_MATH:
        return !build->has_vector_math || !build->ignores_errno;
    case CALLEE_ROOT:
        return build->whole && !build->ignores_errno;
    default:
        return true;
    }
}

bool calls_subroutine(const NestFacts *facts)
{
    ARRAY_EACH (effect, &facts->effects)
        if (effect->kind == EFFECT_CALL && effect->callee->kind == CALLEE_OPAQUE &&
            effect->node->type.kind == TYPE_UNKNOWN)
            return true;
    return false;
}

static Hindrances from_calls(const Subject *subject)
{
    Hindrances found =
        source_is_fortran(subject->hot->loop->file) && calls_subroutine(subject->facts)
            ? HINDERED_BY_CALL
            : 0;
    ARRAY_EACH (call, &subject->trace->calls) {
        if (call->callee->kind != CALLEE_ROOT && call->callee->kind != CALLEE_MATH)
            found |= HINDERED_BY_CALL;
        else if (stays_scalar(subject, call->callee))
            found |= HINDERED_BY_MATH;
    }
    return found;
}

static bool assigns_extreme(const Node *node, const Node *target)
{
    if (node->kind == NODE_ASSIGN && node->operands.items[0] == target)
        return node->operands.items[1]->kind == NODE_CALL;
    ARRAY_EACH (operand, &node->operands)
        if (*operand && assigns_extreme(*operand, target))
            return true;
    return false;
}

bool is_reordered_anyway(const Subject *subject, const Node *target)
{
    return source_is_fortran(subject->hot->loop->file) &&
           (!target->variable || *target->variable->name) &&
           assigns_extreme(subject->facts->loop->node, target);
}

static Hindrances from_carries(const Subject *subject)
{
    Hindrances found = 0;
    ARRAY_EACH (carry, &subject->trace->carries) {
        if (carry->kind >= CARRY_POSITION)
            found |= HINDERED_BY_ORDER;
        else if (carry->type == TYPE_REAL && !is_reordered_anyway(subject, carry->target) &&
                 !subject->hot->build.reorders_sums && !loop_asks_simd(subject->head))
            found |= HINDERED_BY_SUM;
    }
    bool is_declared_free = loop_directive(subject->head) || loop_asks_simd(subject->head);
    return subject->facts->blocking_dependence && !is_declared_free ? found | HINDERED_BY_ORDER
                                                                    : found;
}

Hindrances hindrances_of(const Subject *subject)
{
    const Trace *trace = subject->trace;
    const Build *build = &subject->hot->build;
    Hindrances found = from_calls(subject) | from_carries(subject);
    found |= trace->exits.count ? HINDERED_BY_EXIT : 0;
    ARRAY_EACH (access, &trace->accesses)
        found |= walks_column(access)          ? HINDERED_BY_COLUMN
                 : access->address.origin.load ? HINDERED_BY_GATHER
                                               : 0;
    ARRAY_EACH (division, &trace->divisions)
        found |= division->is_real ? 0 : HINDERED_BY_DIVISION;
    if ((trace->guards_arithmetic || trace->rounding.node) && build->compiler == COMPILER_GCC &&
        build->whole && build->has_avx2_only && !build->ignores_traps && !subject->is_vectorized)
        found |= HINDERED_BY_GUARD;
    return found;
}

bool is_hindered_only_by(const Subject *subject, Hindrances these)
{
    return !(subject->hindrances & ~these);
}
