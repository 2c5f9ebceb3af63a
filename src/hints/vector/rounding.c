// The part of vector-call about functions that look like one instruction, and for which gcc calls
// its library: those that round to the nearest integer, and Fortran's spacing.
#include "checks.h"
#include "math_calls.h"

#include "ovannotate/base/words.h"

static bool is_spacing(const Node *call)
{
    return same_string(call->callee->name, "spacing");
}

// gfortran has vector code for nint under -fno-trapping-math.
static bool rounds_in_library(const Build *build, const Node *call)
{
    const char *name = call->callee->name;
    return !build->reorders_sums && (word_in(name, "anint dnint round roundf lround lroundf") ||
                                     (word_in(name, "nint idnint") && !build->ignores_traps));
}

static bool is_hidden_call(const Node *node, const void *context)
{
    const Subject *subject = context;
    return node->kind == NODE_CALL && node->callee->kind == CALLEE_PURE &&
           (is_spacing(node) || rounds_in_library(&subject->hot->build, node)) &&
           node_find(node, is_assigned_in, subject->facts->loop->node);
}

bool rounding_check(const Subject *subject, Hint *hint)
{
    // One such call takes about as long as this many operations.
    enum { MOST_OPERATIONS = 40 };
    const Build *build = &subject->hot->build;
    const Node *call = node_find(subject->facts->loop->node, is_hidden_call, subject);
    if (!call || !subject->is_notable || subject->is_vectorized || !build->whole ||
        build->compiler != COMPILER_GCC || build->is_arm ||
        (subject->hindrances & HINDERED_BY_CALL) || math_calls_of(subject).count ||
        operations_in(subject->facts) > MOST_OPERATIONS)
        return false;
    hint->brief = arena_printf(subject->arena, "%s calls the library", call->callee->name);
    hint->evidence = arena_printf(
        subject->arena, "%s is a call of the library in this build, and has no vector form",
        quote(subject, call));
    hint->advice =
        is_spacing(call)
            ? "write it as max(abs(x)*epsilon(x), tiny(x)), with x for its argument, if a value "
              "that is up to twice as large is acceptable"
            : arena_printf(subject->arena,
                           "write it as %s, with x for its argument, if that fits an integer and a "
                           "value just below a half may round up",
                           subject->spelling->rounded);
    hint->at = position_of(subject, call);
    return true;
}
