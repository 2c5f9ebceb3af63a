// Decides whether constraints can hold together, by Fourier-Motzkin elimination with a GCD test.
//
// Can a[2 * i] and a[2 * k + 1] be one element? 2i - 2k - 1 = 0 has no solution, as 2 does not
// divide 1. Can a[i] and a[k + 10], for i and k in 0..9? Putting k + 10 for i leaves k >= 0 and
// -k - 1 >= 0. Adding the two removes k, and leaves -1 >= 0, which is false.
#include "constraints.h"

#include <stdlib.h>
#include <string.h>

// Products of two such numbers fit a long.
#define LARGEST_FACTOR (1L << 30)

static bool add_terms(System *system, Constraint *constraint, Value value, unsigned iteration)
{
    for (size_t i = 0; i < value.count; i++) {
        const Term *term = &value.terms[i];
        struct Unknown unknown = {.iteration = value_varies((Value){term, 1}) ? iteration : 0};
        memcpy(unknown.atoms, term->atoms, sizeof unknown.atoms);
        if (term->factor < -LARGEST_FACTOR / 2 || term->factor > LARGEST_FACTOR / 2)
            return false;
        if (!term->atoms[0]) {
            constraint->constant += term->factor;
            continue;
        }
        size_t at = 0;
        while (at < system->unknown_count &&
               memcmp(&system->unknowns[at], &unknown, sizeof unknown) != 0)
            at++;
        if (at == MOST_UNKNOWNS)
            return false;
        system->unknowns[at] = unknown;
        system->unknown_count += at == system->unknown_count;
        constraint->factors[at] += term->factor;
    }
    return true;
}

void system_add(System *system, Value first, Value second, bool is_equation)
{
    Constraint constraint = {.is_equation = is_equation};
    if (system->count < MOST_CONSTRAINTS / 2 && add_terms(system, &constraint, first, 1) &&
        add_terms(system, &constraint, second, 2))
        system->constraints[system->count++] = constraint;
}

static long common_divisor(long a, long b)
{
    return b ? common_divisor(b, a % b) : labs(a);
}

typedef enum { CONSTRAINT_FALSE, CONSTRAINT_USELESS, CONSTRAINT_USEFUL } Worth;

// Divides by the factors' common divisor. Rounding the constant down is what integers allow.
static Worth reduce(Constraint *constraint, size_t width)
{
    long divisor = 0;
    for (size_t i = 0; i < width; i++)
        divisor = common_divisor(divisor, constraint->factors[i]);
    if (!divisor)
        return (constraint->is_equation ? constraint->constant != 0 : constraint->constant < 0)
                   ? CONSTRAINT_FALSE
                   : CONSTRAINT_USELESS;
    long rest = constraint->constant % divisor;
    if (constraint->is_equation && rest)
        return CONSTRAINT_FALSE;
    constraint->constant = constraint->constant / divisor - (rest < 0);
    bool fits = labs(constraint->constant) <= LARGEST_FACTOR;
    for (size_t i = 0; i < width; i++) {
        constraint->factors[i] /= divisor;
        fits &= labs(constraint->factors[i]) <= LARGEST_FACTOR;
    }
    return fits ? CONSTRAINT_USEFUL : CONSTRAINT_USELESS;
}

typedef struct {
    Constraint items[MOST_CONSTRAINTS];
    size_t count, width;
    bool is_false;
} Constraints;

static void keep(Constraints *kept, Constraint constraint)
{
    Worth worth = reduce(&constraint, kept->width);
    kept->is_false |= worth == CONSTRAINT_FALSE;
    if (worth == CONSTRAINT_USEFUL && kept->count < MOST_CONSTRAINTS)
        kept->items[kept->count++] = constraint;
}

// A positive multiple of `a`, plus the multiple of `b` that cancels the unknown.
static Constraint cancel(const Constraint *a, const Constraint *b, size_t unknown, size_t width)
{
    long of_a = labs(b->factors[unknown]);
    long of_b = b->factors[unknown] > 0 ? -a->factors[unknown] : a->factors[unknown];
    Constraint sum = {.constant = of_a * a->constant + of_b * b->constant,
                      .is_equation = a->is_equation};
    for (size_t i = 0; i < width; i++)
        sum.factors[i] = of_a * a->factors[i] + of_b * b->factors[i];
    return sum;
}

// The equation with the smallest factor of the unknown, or NULL.
static const Constraint *equation_with(const Constraints *all, size_t unknown)
{
    const Constraint *best = NULL;
    for (const Constraint *each = all->items; each < all->items + all->count; each++)
        if (each->is_equation && each->factors[unknown] &&
            (!best || labs(each->factors[unknown]) < labs(best->factors[unknown])))
            best = each;
    return best;
}

static void eliminate(const Constraints *all, size_t unknown, Constraints *rest)
{
    const Constraint *end = all->items + all->count, *equation = equation_with(all, unknown);
    rest->count = 0;
    for (const Constraint *each = all->items; each < end; each++) {
        if (!each->factors[unknown])
            keep(rest, *each);
        else if (equation && each != equation)
            keep(rest, cancel(each, equation, unknown, all->width));
        else if (!equation && each->factors[unknown] > 0)
            for (const Constraint *upper = all->items; upper < end; upper++)
                if (upper->factors[unknown] < 0)
                    keep(rest, cancel(each, upper, unknown, all->width));
    }
}

// The unknown whose elimination loses least and makes the fewest new constraints.
static size_t cheapest_unknown(const Constraints *all)
{
    size_t best = 0;
    long least = LARGEST_FACTOR;
    for (size_t unknown = 0; unknown < all->width; unknown++) {
        long lower = 0, upper = 0;
        for (size_t i = 0; i < all->count; i++) {
            lower += all->items[i].factors[unknown] > 0;
            upper += all->items[i].factors[unknown] < 0;
        }
        const Constraint *equation = lower + upper ? equation_with(all, unknown) : NULL;
        long cost = !equation ? lower * upper : labs(equation->factors[unknown]) == 1 ? -2 : -1;
        if (lower + upper && cost < least) {
            least = cost;
            best = unknown;
        }
    }
    return best;
}

bool system_may_hold(const System *system)
{
    Constraints buffers[2], *all = &buffers[0], *rest = &buffers[1];
    all->count = 0;
    all->width = rest->width = system->unknown_count;
    all->is_false = rest->is_false = false;
    for (size_t i = 0; i < system->count; i++)
        keep(all, system->constraints[i]);
    while (all->count && !all->is_false) {
        eliminate(all, cheapest_unknown(all), rest);
        Constraints *swapped = all;
        all = rest;
        rest = swapped;
    }
    return !all->is_false;
}
