// The part of vector-call about a loop whose time goes to pow, exp and their like, and that no flag
// makes faster: a condition keeps the calls scalar, or they are vector calls already.
#include "checks.h"
#include "leftovers.h"
#include "math_calls.h"

#include "ovannotate/base/words.h"

static bool is_power(const CallMade *call)
{
    return starts_with(call->callee->name, "pow");
}

// A call takes at least as long as this many other operations, in vectors or not.
static bool calls_dominate(const Subject *subject, const Calls *calls)
{
    enum { OF_POWER = 60, OF_OTHER_CALL = 25 };
    unsigned weight = 0;
    ARRAY_EACH (call, calls)
        weight += is_power(*call) ? OF_POWER : OF_OTHER_CALL;
    return calls->count && operations_in(subject->facts) <= weight;
}

static const char *names_text(Arena *arena, const Calls *calls)
{
    enum { MOST_NAMED = 3 };
    Strings names = {0};
    ARRAY_EACH (call, calls)
        if (names.count < MOST_NAMED && !strings_contain(&names, (*call)->callee->name))
            ARRAY_PUSH(arena, &names, (*call)->callee->name);
    return list_text(arena, names);
}

// Whether all else that the loop calls is under a condition, as a warning is.
static bool other_calls_are_rare(const Subject *subject)
{
    ARRAY_EACH (call, &subject->trace->calls)
        if (call->callee->kind > CALLEE_MATH && !call->is_conditional)
            return false;
    return !calls_long_function(subject->facts);
}

static bool describe_guarded(const Subject *subject, Hint *hint)
{
    const Build *build = &subject->hot->build;
    Calls calls = math_calls_of(subject);
    ARRAY_KEEP(call, &calls, (*call)->is_conditional);
    if (!calls_dominate(subject, &calls) || subject->is_vectorized ||
        !(subject->hindrances & (HINDERED_BY_GUARD | HINDERED_BY_CALL)) ||
        !is_hindered_only_by(subject, HINDERED_BY_GUARD | HINDERED_BY_CALL | HINDERED_BY_MATH |
                                          HINDERED_BY_SUM) ||
        !other_calls_are_rare(subject))
        return false;
    const char *names = names_text(subject->arena, &calls);
    hint->brief = arena_printf(subject->arena, "calls %s under a condition", names);
    hint->evidence = arena_printf(subject->arena,
                                  "the loop calls %s under a condition, and so for one element at "
                                  "a time, which costs more than its plain arithmetic",
                                  names);
    hint->advice = arena_printf(
        subject->arena,
        "collect the elements that need those calls in a buffer, and make the calls in a loop over "
        "that, where they can be vectorized%s",
        stays_scalar(subject, calls.items[0]->callee)
            ? arena_printf(subject->arena, "; also %s", vector_math_advice(subject->arena, build))
            : ", if results that differ in the last bits are acceptable");
    hint->at = position_of(subject, calls.items[0]->node);
    return true;
}

// The library's vector pow keeps more digits of the logarithm, and takes twice as long for that.
static bool describe_vector_power(const Subject *subject, Hint *hint)
{
    Calls calls = math_calls_of(subject);
    ARRAY_KEEP(call, &calls, is_power(*call));
    if (!calls_dominate(subject, &calls) || stays_scalar(subject, calls.items[0]->callee) ||
        subject->hindrances)
        return false;
    hint->brief = "calls pow";
    hint->evidence = arena_printf(subject->arena,
                                  "%s calls the library's pow, which even in vectors costs more "
                                  "than the loop's plain arithmetic",
                                  quote(subject, calls.items[0]->node));
    hint->advice =
        "write each power as exp(y*log(x)), with one logarithm for each base, if that is "
        "positive and the last digits may change";
    hint->at = position_of(subject, calls.items[0]->node);
    return true;
}

bool costly_math_check(const Subject *subject, Hint *hint)
{
    return is_contiguous(subject->facts) && has_vector_operations(subject) &&
           (describe_guarded(subject, hint) || describe_vector_power(subject, hint));
}
