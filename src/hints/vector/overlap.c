// The part of vector-dependence about what only the compiler takes for a dependence. Compilers test
// at run time whether arrays overlap, and take the scalar loop if they do. That test always fails
// for
//
//     for (j = 0; j < n; j++)  p[i][j] = min(p[i][j], p[i][k] + p[k][j]);
//
// where p[i][k] lies in the row that is written. With too many arrays they do not test at all.
#include "checks.h"

// gcc's vect-max-version-for-alias-checks. clang's limit is lower.
enum { MOST_OVERLAP_TESTS = 10, MOST_ARRAYS = 64 };

static bool have_same_row(const Reference *one, const Reference *other)
{
    const Location *a = &one->location, *b = &other->location;
    for (size_t i = 0; i + 1 < a->count && i + 1 < b->count; i++)
        if (!value_equal(a->steps[i].index, b->steps[i].index))
            return false;
    return true;
}

// Whether the element that is read lies in the row that is written, and the loop covers that row
// from its start.
static bool share_row(const NestFacts *facts, const Reference *store, const Reference *load)
{
    const Location *written = &store->location, *read = &load->location;
    if (!have_same_row(store, load))
        return false;
    // A loop that starts from the element's own index, or ends there, stays clear of it.
    Value index = read->steps[read->count - 1].index;
    for (size_t i = 0; i < index.count; i++) {
        Atom atom = index.terms[i].atoms[0];
        if (atom &&
            (value_mentions(facts->loop->first, atom) || value_mentions(facts->loop->last, atom)))
            return false;
    }
    Value target = written->steps[written->count - 1].index;
    for (size_t i = 0; i < target.count; i++) {
        Atom atom = target.terms[i].atoms[0];
        if (atom && atom != facts->loop->atom &&
            (!value_mentions(index, atom) ||
             !value_mentions(index, target.terms[i].atoms[1] ? target.terms[i].atoms[1] : atom)))
            return false;
    }
    return !facts->loop->first.count || value_is_integer(facts->loop->first, &(long){0});
}

static bool describe_fixed_load(const Subject *subject, Hint *hint)
{
    const NestFacts *facts = subject->facts;
    ARRAY_EACH (dependence, &facts->dependences) {
        const Reference *store = dependence->source, *load = dependence->sink;
        if (!store->is_store || load->is_store || load->in_header ||
            !references_share_array(store, load) || reference_movement(facts, load, facts->loop) ||
            reference_movement(facts, store, facts->loop) != MOVEMENT_NEXT ||
            !share_row(facts, store, load))
            continue;
        const char *read = quote(subject, load->node);
        hint->brief = arena_printf(subject->arena, "reloads %s", read);
        hint->evidence = arena_printf(
            subject->arena,
            "%s is the same element in all iterations, but lies among those that %s writes, so the "
            "scalar loop runs even where the compiler made a vector one",
            read, quote(subject, store->node));
        hint->advice =
            "if the loop never changes its value, read it into a variable before the loop";
        hint->at = position_of(subject, load->node);
        return true;
    }
    return false;
}

// The pairs of arrays, one of them written, that the compiler would have to test. It may
// test each row of an array apart, and `by_rows` counts so.
static size_t count_overlap_tests(const NestFacts *facts, bool by_rows)
{
    const Reference *arrays[MOST_ARRAYS];
    size_t count = 0, tests = 0;
    ARRAY_EACH (reference, &facts->references) {
        size_t at = 0;
        while (at < count && !(references_share_array(arrays[at], reference) &&
                               (!by_rows || have_same_row(arrays[at], reference))))
            at++;
        if (at == MOST_ARRAYS || !reference_movement(facts, reference, facts->loop))
            continue;
        if (at == count || reference->is_store)
            arrays[at] = reference;
        count += at == count;
    }
    for (size_t a = 0; a < count; a++)
        for (size_t b = 0; b < a; b++)
            tests += (arrays[a]->is_store || arrays[b]->is_store) &&
                     references_may_overlap(facts, arrays[a], arrays[b]);
    return tests;
}

static bool needs_too_many_tests(const Subject *subject, bool by_rows)
{
    const NestFacts *facts = subject->facts;
    return !subject->is_vectorized && !loop_asks_simd(subject->head) &&
           subject->hot->build.compiler != COMPILER_INTEL && is_independent(facts) &&
           !facts->blocking_scalar && facts->loop->is_canonical &&
           count_overlap_tests(facts, by_rows) > MOST_OVERLAP_TESTS;
}

static const char *advise_simd(const Subject *subject)
{
    Arena *arena = subject->arena;
    return arena_printf(arena, "%s%s", simd_advice(subject, simd_clauses(subject)),
                        assumptions_text(arena, parallel_assumptions(subject->facts)));
}

// Neither gcc nor clang vectorizes a collapsed loop unasked, and clang may not even when asked.
static const char *collapse_remark(const Subject *subject)
{
    Compiler compiler = subject->hot->build.compiler;
    if (subject->head == subject->hot->loop || loop_asks_simd(subject->head) ||
        subject->is_vectorized || compiler == COMPILER_INTEL)
        return NULL;
    if (compiler == COMPILER_CLANG)
        return "; also take this loop out of the collapse clause, which keeps it scalar";
    return arena_printf(subject->arena,
                        "; also add simd to its directive%s, as a collapsed loop stays scalar "
                        "without it",
                        is_independent(subject->facts)
                            ? ""
                            : " if a thread's iterations share only its private variables");
}

const char *overlap_remark(const Subject *subject)
{
    const char *collapse = collapse_remark(subject);
    if (collapse)
        return collapse;
    // A directive that was not needed does no harm, so this errs on that side.
    return needs_too_many_tests(subject, true) && !(subject->hindrances & HINDERED_BY_SUM)
               ? arena_printf(subject->arena, "; also %s", advise_simd(subject))
               : "";
}

bool overlap_check(const Subject *subject, Hint *hint)
{
    if (is_hindered_only_by(subject, HINDERED_BY_ORDER) && !loop_asks_simd(subject->head) &&
        describe_fixed_load(subject, hint))
        return true;
    if (subject->hindrances || !is_contiguous(subject->facts) || subject->trace->calls_fmax ||
        !has_vector_form(subject) || has_scalar_power(subject) ||
        subject->head != subject->hot->loop || !needs_too_many_tests(subject, false) ||
        streams_in_team(subject))
        return false;
    hint->brief = "its arrays may overlap";
    hint->evidence = arena_printf(subject->arena,
                                  "%zu pairs of its arrays may overlap for all that the compiler "
                                  "knows, which is more than it tests at run time",
                                  count_overlap_tests(subject->facts, false));
    hint->advice =
        arena_printf(subject->arena, "%s%s", advise_simd(subject), guarded_load_remark(subject));
    return true;
}
