// The vector-call rule: of the calls that stay in the loop after inlining, it reports the one that
// is hardest to remove.
#include "checks.h"

#include <stdlib.h>
#include <string.h>

const Rule call_rule = {
    .name = "vector-call",
    .summary = "A hot loop calls a function that the compiler can neither inline nor vectorize.",
    .description =
        "A vector loop cannot hold a scalar call. The rule fires on a function that is defined in "
        "another file, a virtual call, a call through a pointer, a library call, and sin, exp and "
        "their like where the flags bring no vector version. Inline functions and accessors are no "
        "calls. Move the definition to a header, build with -flto, or take the call out of the "
        "loop.",
    .before = "double flux(double left, double right);  // in flux.c\n"
              "for (int i = 1; i < n; i++)\n"
              "    f[i] = flux(u[i - 1], u[i]);\n",
    .after = "static inline double flux(double left, double right) { ... }\n"
             "for (int i = 1; i < n; i++)\n"
             "    f[i] = flux(u[i - 1], u[i]);\n",
};

typedef struct {
    const char *what, *advice;
} Wording;

// `what` is NULL for a call that this build copes with, or may cope with.
static Wording describe(const Build *build, CalleeKind kind)
{
    switch (kind) {
    case CALLEE_EXTERNAL:
        if (build->links_whole)
            break;
        return (Wording){"whose body is not in this file or its headers",
                         "let the compiler inline it (define it in a header, or link with -flto), "
                         "or move the call to a loop of its own"};
    case CALLEE_INDIRECT:
        return (Wording){"which is chosen at run time and so cannot be inlined",
                         "choose the function outside the loop, with a template or one loop for "
                         "each case"};
    case CALLEE_LIBRARY:
        return (Wording){"a library routine with no vector version",
                         "move the call out of the loop, or to a loop of its own"};
    case CALLEE_MATH:
        if (build->has_vector_math)
            break;
        return (Wording){build->whole
                             ? "for which these flags bring no vector version"
                             : "which is scalar unless the build has a vector math library",
                         "gcc uses glibc's vector functions under -ffast-math; clang takes "
                         "-fveclib=libmvec and -fno-math-errno"};
    case CALLEE_ROOT:
        if (!build->whole || build->ignores_errno || build->compiler == COMPILER_INTEL)
            break;
        return (Wording){"which must set errno under these flags, and so stays scalar",
                         "add -fno-math-errno, which changes no result"};
    default:
        break;
    }
    return (Wording){0};
}

// The exponent of a power that is written as a whole number, such as 3, 3.0 or 3.d0; else 0.
static long whole_exponent(const Subject *subject, const Node *exponent)
{
    if (exponent->kind == NODE_INTEGER)
        return source_is_fortran(subject->hot->loop->file) ? 0 : exponent->number;
    char *rest;
    long number = strtol(quote(subject, exponent), &rest, 10);
    rest += *rest == '.';
    return *rest == '_' || !rest[strspn(rest, "0dDeEfFlL")] || rest[strspn(rest, "0dDeE")] == '_'
               ? number
               : 0;
}

// Compilers multiply for a square, and for higher powers only when they may change the rounding.
static bool describe_power(const Subject *subject, Hint *hint)
{
    enum { LEAST_EXPONENT = 3, MOST_EXPONENT = 8 };
    Arena *arena = subject->arena;
    ARRAY_EACH (each, &subject->trace->powers) {
        const Node *power = *each;
        long exponent = whole_exponent(subject, power->operands.items[1]);
        if (exponent < LEAST_EXPONENT || exponent > MOST_EXPONENT ||
            subject->hot->build.reorders_sums)
            continue;
        hint->brief = "calls pow for a whole power";
        hint->evidence = arena_printf(
            arena, "%s calls the library's pow, which costs as much as dozens of multiplications",
            quote(subject, power));
        hint->advice = arena_printf(
            arena,
            source_is_fortran(subject->hot->loop->file)
                ? "write the exponent as an integer, **%ld, if a change in the last bit is "
                  "acceptable"
                : "write it as a product of %ld factors, if a change in the last bit is acceptable",
            exponent);
        hint->at = position_of(subject, power);
        hint->remedy = (Remedy){REMEDY_WHOLE_EXPONENT, subject->hot->loop, power};
        return true;
    }
    return false;
}

bool call_check(const Subject *subject, Hint *hint)
{
    if (describe_power(subject, hint))
        return true;
    const CallMade *chosen = NULL;
    // The kinds are in the order of how hard they are to remove.
    ARRAY_EACH (call, &subject->trace->calls)
        if (describe(&subject->hot->build, call->callee->kind).what &&
            (!chosen || call->callee->kind > chosen->callee->kind))
            chosen = call;
    if (!chosen)
        return false;
    Arena *arena = subject->arena;
    Wording wording = describe(&subject->hot->build, chosen->callee->kind);
    const char *name = chosen->callee->name;
    bool direct = chosen->node->callee == chosen->callee;
    if (direct && starts_with(name, "operator"))
        name = quote(subject, chosen->node);
    hint->brief = arena_printf(arena, "calls %s", name);
    hint->evidence =
        arena_printf(arena, "%s calls %s, %s", direct ? "the loop" : quote(subject, chosen->node),
                     name, wording.what);
    hint->advice = wording.advice;
    hint->at = position_of(subject, chosen->node);
    return true;
}
