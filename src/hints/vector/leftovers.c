// What would still keep a loop scalar after the cure that a rule advises. A flag or a directive is
// advised only where nothing of this is left, or together with the step that removes it.
#include "checks.h"

#include "ovannotate/base/words.h"

#include <string.h>

// gcc gives up on a value that more paths than this lead to.
enum { MOST_ARMS = 4, MOST_CALL_DEPTH = 4 };

static bool is_wide_integer(const Node *node)
{
    return node->type.kind == TYPE_INTEGER && node->type.size == sizeof(int64_t);
}

// Only AVX-512 converts vectors between reals and 64-bit integers.
static bool converts_wide_integer(const Node *node, const Variable *counter)
{
    if (node->kind != NODE_ASSIGN && node->kind != NODE_BINARY)
        return false;
    const Node *left = node->operands.items[0], *right = node->operands.items[1];
    if (node->kind == NODE_ASSIGN && is_wide_integer(left) && right->type.kind == TYPE_REAL)
        return true;
    return node->type.kind == TYPE_REAL &&
           ((is_wide_integer(left) && node_mentions(left, counter)) ||
            (is_wide_integer(right) && node_mentions(right, counter)));
}

static size_t count_arms(const Node *node)
{
    return node && node->kind == NODE_IF ? 1 + count_arms(node->operands.items[2]) : 1;
}

static bool has_scalar_operation(const Subject *subject, const Node *node, unsigned depth)
{
    const Build *build = &subject->hot->build;
    const Type *type = &node->type;
    // A complex product tests its result for NaN, and then calls the library.
    if ((type->is_complex && !build->reorders_sums &&
         (node->kind == NODE_BINARY || node->kind == NODE_ASSIGN) && word_in(node->name, "* /")) ||
        (type->kind == TYPE_REAL && !type->is_complex && type->size > (long)sizeof(double)) ||
        (build->has_avx2_only && converts_wide_integer(node, subject->facts->loop->counter)) ||
        (build->compiler == COMPILER_GCC && count_arms(node) > MOST_ARMS))
        return true;
    if (node->kind == NODE_CALL && node->callee->body && depth < MOST_CALL_DEPTH &&
        has_scalar_operation(subject, node->callee->body, depth + 1))
        return true;
    ARRAY_EACH (operand, &node->operands)
        if (*operand && has_scalar_operation(subject, *operand, depth))
            return true;
    return false;
}

// gcc sorts the fields of neighbouring structs into vectors if they are three, or a power of two.
static bool has_odd_groups(const Trace *trace)
{
    ARRAY_EACH (access, &trace->accesses) {
        long group = access->size ? fixed_stride(access) / access->size : 0;
        if (group > 3 && (group & (group - 1)) && !walks_column(access))
            return true;
    }
    return false;
}

// A masked load or store takes neighbouring elements only.
static bool masks_gaps(const NestFacts *facts)
{
    ARRAY_EACH (reference, &facts->references) {
        Movement movement = reference_movement(facts, reference, facts->loop);
        if (reference->is_conditional && (movement == MOVEMENT_GAPS || movement == MOVEMENT_ROW))
            return true;
    }
    return false;
}

// A sum of 32-bit unsigned numbers may wrap round, so the compiler cannot tell its stride.
static bool index_may_wrap(const Node *node, const Variable *counter)
{
    const Node *index = node->kind == NODE_SUBSCRIPT ? node->operands.items[1] : NULL;
    if (index && index->kind == NODE_BINARY && index->type.is_unsigned &&
        index->type.size == sizeof(uint32_t) && node_mentions(index, counter))
        return true;
    ARRAY_EACH (operand, &node->operands)
        if (*operand && index_may_wrap(*operand, counter))
            return true;
    return false;
}

bool has_vector_form(const Subject *subject)
{
    const NestFacts *facts = subject->facts;
    if (source_is_fortran(subject->hot->loop->file))
        return true;
    if (subject->trace->data_switch || has_scalar_operation(subject, facts->loop->node, 0))
        return false;
    return subject->hot->build.compiler != COMPILER_GCC ||
           !(has_odd_groups(subject->trace) || masks_gaps(facts) ||
             index_may_wrap(facts->loop->node, facts->loop->counter));
}

static bool is_read_anyway(const NestFacts *facts, const Reference *load)
{
    ARRAY_EACH (other, &facts->references) {
        bool is_same = !other->is_conditional && references_share_array(other, load);
        for (size_t i = 0; is_same && i < load->location.count; i++)
            is_same = value_equal(other->location.steps[i].index, load->location.steps[i].index);
        if (is_same)
            return true;
    }
    return false;
}

// An unchanging load through a pointer, such as g->dt or the row u[j], that only some iterations
// make. It might fault, so gcc neither moves it out of the loop nor masks it.
static const Reference *guarded_fixed_load(const NestFacts *facts)
{
    ARRAY_EACH (load, &facts->references)
        if (load->is_conditional && !load->is_store && !load->update && load->location.count &&
            load->location.steps[0].kind == STEP_POINTER &&
            !reference_movement(facts, load, facts->loop) && !is_read_anyway(facts, load))
            return load;
    return NULL;
}

const char *guarded_load_remark(const Subject *subject)
{
    const Reference *load =
        subject->hot->build.compiler == COMPILER_GCC && !source_is_fortran(subject->hot->loop->file)
            ? guarded_fixed_load(subject->facts)
            : NULL;
    if (!load)
        return "";
    return arena_printf(subject->arena,
                        "; also read %s%s, and any other unchanging value or pointer under a "
                        "condition, into a local variable before the loop",
                        load->node->kind == NODE_CALL ? "what is fixed in " : "",
                        quote(subject, load->node));
}

const char *leftovers_remark(const Subject *subject)
{
    return arena_printf(subject->arena, "%s%s", guarded_load_remark(subject),
                        overlap_remark(subject));
}
