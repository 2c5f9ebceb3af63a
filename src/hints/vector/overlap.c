// The part of vector-dependence about what only the compiler takes for a dependence. Compilers test
// at run time whether arrays overlap, and take the scalar loop if they do. That test always fails
// for
//
//     for (j = 0; j < n; j++)  p[i][j] = min(p[i][j], p[i][k] + p[k][j]);
//
// where p[i][k] lies in the row that is written. With too many arrays they do not test at all.
#include "checks.h"

#include "ovannotate/base/words.h"

#include <string.h>

enum { MOST_ARRAYS = 64 };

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
        if (!store->is_store || load->is_store || load->in_header || load->is_conditional ||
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

static Value without_number(Value value)
{
    bool is_first = value.count && !value.terms[0].atoms[0];
    bool is_last = value.count && !value.terms[value.count - 1].atoms[0];
    return (Value){value.terms + is_first, value.count - (is_first || is_last)};
}

// Whether one test covers both. They lie a known number of bytes apart, which rows that are found
// through pointers do not, nor those of a length that only the run knows.
static bool are_tested_together(const Reference *one, const Reference *other)
{
    const Location *a = &one->location, *b = &other->location;
    bool is_behind_pointer = false;
    if (!references_share_array(one, other))
        return false;
    for (size_t i = a->count; i-- > 0;) {
        Value ours = a->steps[i].index, theirs = b->steps[i].index;
        if (is_behind_pointer ? !value_equal(ours, theirs)
                              : !value_equal(without_number(ours), without_number(theirs)))
            return false;
        is_behind_pointer |= a->steps[i].kind == STEP_POINTER;
    }
    return true;
}

// The syntax shows a `new` only as an opaque node.
static bool is_allocation(const Node *node)
{
    return node->kind == NODE_OPAQUE ||
           (node->kind == NODE_CALL &&
            (strstr(node->callee->name, "alloc") || same_string(node->callee->name, "memalign")));
}

// Whether the statement makes the reference's array: declares it, or allocates it. The compiler
// then knows that nothing else points there.
static bool makes_array(const Node *node, const void *context)
{
    const Reference *reference = context;
    const Variable *root = reference->location.root;
    const Node *const *parts = node->operands.items;
    if (node->kind == NODE_ASSIGN)
        return parts[0]->variable == root && is_allocation(parts[1]);
    if (node->kind != NODE_DECLARE || node->variable != root)
        return false;
    if (root->type.kind == TYPE_RECORD)
        return !root->is_reference && reference->node->kind == NODE_CALL &&
               reference->node->callee->kind == CALLEE_ELEMENT;
    return root->type.kind == TYPE_ARRAY || (node->operands.count && is_allocation(parts[0]));
}

static bool is_known_apart(const Subject *subject, const Reference *reference)
{
    const Location *location = &reference->location;
    const Node *function = subject->hot->source->syntax.function;
    size_t pointers = 0;
    for (size_t i = 0; i < location->count; i++)
        pointers += location->steps[i].kind == STEP_POINTER;
    if (!location->root || pointers > 1 || source_is_fortran(subject->hot->loop->file))
        return false;
    return (location->root->is_restrict && location->root->type.kind == TYPE_RECORD) ||
           node_find(function, makes_array, reference);
}

// The pairs of rows, one of them written, that the compiler would have to test. For advice that
// does no harm where it is not needed, `by_rows` counts rows of a fixed length apart too.
static size_t count_overlap_tests(const Subject *subject, bool by_rows)
{
    const NestFacts *facts = subject->facts;
    const Reference *arrays[MOST_ARRAYS];
    size_t count = 0, tests = 0;
    ARRAY_EACH (reference, &facts->references) {
        size_t at = 0;
        while (at < count && !(are_tested_together(arrays[at], reference) &&
                               (!by_rows || have_same_row(arrays[at], reference))))
            at++;
        if (at == MOST_ARRAYS || !reference_movement(facts, reference, facts->loop) ||
            (at == count && is_known_apart(subject, reference)))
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

// gcc ignores `#pragma simd`, `#pragma ivdep` and other compilers' like of them.
static bool compiler_is_asked(const Subject *subject)
{
    const Construct *loop = subject->head, *directive = loop_directive(loop);
    if (subject->hot->build.compiler != COMPILER_GCC || source_is_fortran(loop->file) ||
        (directive && directive_has_word(directive, "simd")))
        return loop_asks_simd(loop);
    const Outline *outline = loop->file->outline;
    for (size_t i = outline_token_from(outline, loop->header.start.offset);
         i-- > 1 && !token_is_code(&outline->tokens.items[i]);)
        if (token_in(loop->file, &outline->tokens.items[i], "simd ivdep") &&
            token_in(loop->file, &outline->tokens.items[i - 1], "omp GCC"))
            return true;
    return false;
}

static bool needs_too_many_tests(const Subject *subject, bool by_rows)
{
    const NestFacts *facts = subject->facts;
    return !subject->is_vectorized && !compiler_is_asked(subject) &&
           subject->hot->build.compiler != COMPILER_INTEL && is_independent(facts) &&
           !facts->blocking_scalar && facts->loop->is_canonical &&
           count_overlap_tests(subject, by_rows) > MOST_OVERLAP_TESTS;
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
    if (compiler == COMPILER_GCC && subject->hot->loop->file->language == LANGUAGE_CXX &&
        is_independent(subject->facts))
        return arena_printf(subject->arena, "; also %s", uncollapse_advice(subject));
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

// The conditions that have floating-point arithmetic under them. With a counter, only those on it.
static size_t count_guards(const Node *node, const Variable *counter)
{
    bool is_guard = false;
    if (node->kind == NODE_IF)
        for (size_t i = 1; i < node->operands.count; i++)
            is_guard |= node->operands.items[i] &&
                        node_find(node->operands.items[i], is_real_arithmetic, NULL);
    size_t count = is_guard && (!counter || node_mentions(node->operands.items[0], counter));
    ARRAY_EACH (operand, &node->operands)
        count += *operand ? count_guards(*operand, counter) : 0;
    return count;
}

// What the directive needs besides, for conditions that are not on the data. NULL where the loop
// stays scalar until they are taken out of it, which vector-branch advises.
static const char *guard_remark(const Subject *subject)
{
    const Build *build = &subject->hot->build;
    const NestLoop *loop = subject->facts->loop;
    if (conditions_check(subject, &(Hint){0}))
        return NULL;
    if (build->compiler != COMPILER_GCC || !build->has_avx2_only)
        return "";
    size_t on_counter = count_guards(loop->node, loop->counter);
    if (on_counter > 1)
        return NULL;
    bool keeps_guard =
        on_counter || (keeps_fixed_conditions(subject) && count_guards(loop->node, NULL));
    return keeps_guard && !build->ignores_traps
               ? "; also add -fno-trapping-math, for the arithmetic under a condition"
               : "";
}

bool overlap_check(const Subject *subject, Hint *hint)
{
    if (is_hindered_only_by(subject, HINDERED_BY_ORDER) && !loop_asks_simd(subject->head) &&
        describe_fixed_load(subject, hint))
        return true;
    if (subject->hindrances || !operations_in(subject->facts) || !is_contiguous(subject->facts) ||
        subject->trace->calls_fmax || !has_vector_form(subject) || has_scalar_power(subject) ||
        subject->head != subject->hot->loop || !needs_too_many_tests(subject, false) ||
        streams_in_team(subject))
        return false;
    const char *guard = guard_remark(subject);
    if (!guard)
        return false;
    hint->brief = "its arrays may overlap";
    hint->evidence =
        arena_printf(subject->arena,
                     "%zu pairs of its arrays or rows may overlap for all that the compiler "
                     "knows, which is more than it tests at run time",
                     count_overlap_tests(subject, false));
    if (loop_asks_simd(subject->head))
        hint->evidence = arena_printf(
            subject->arena, "%s, and gcc ignores the pragma before the loop", hint->evidence);
    hint->advice = arena_printf(subject->arena, "%s%s%s", advise_simd(subject), guard,
                                guarded_load_remark(subject));
    return true;
}
