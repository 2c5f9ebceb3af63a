// Writes a loop's powers with whole exponents so that they need no call: Fortran's `x**3.0` as
// `x**3`, and C's `pow(x, 3.0)` as `x * x * x`.
#include "fixer.h"
#include "ovannotate/base/words.h"
#include "ovannotate/source/queries/exponent.h"
#include "safety/nodes.h"

#include <math.h>

enum { MOST_FACTORS = 6, LARGEST_EXPONENT = 100 };

// The base decides the type of the result once the exponent is an integer, so it must have that
// type already. The kind of a Fortran base may be unknown if the exponent has the least one.
static bool has_type_of_base(const SourceFile *file, const Node *power)
{
    Type base = power->operands.items[0]->type;
    bool is_least = source_is_fortran(file) && power->operands.items[1]->type.size == 4;
    return base.kind == TYPE_REAL && !power->operands.items[0]->is_converted &&
           base.is_complex == power->type.is_complex &&
           (base.size ? base.size == power->type.size : is_least);
}

static bool rewrite_fortran_power(Draft *draft, const Node *power)
{
    const SourceFile *file = draft->file;
    const Node *exponent = power->operands.items[1];
    Tokens tokens = span_tokens(file, span_of(exponent));
    if (exponent->kind != NODE_CONSTANT || exponent->type.is_complex || tokens.first == tokens.end)
        return false;
    const Token *number = tokens.first + token_in(file, tokens.first, "+ -");
    const Token *stars = tokens.first - 2 - token_in(file, tokens.first - 1, "(");
    if (number + 1 != tokens.end || number->kind != TOKEN_LITERAL ||
        !starts_with(token_text(file, stars).bytes, "**"))
        return false;
    double value = fabs(exponent_of(file, stars).value);
    if (value != trunc(value) || value > LARGEST_EXPONENT)
        return false;
    draft_replace(draft, span_of_tokens(number, number), arena_printf(draft->arena, "%.0f", value));
    return true;
}

static bool can_be_repeated(Arena *arena, const Node *base)
{
    Nodes parts = nodes_of(arena, base);
    ARRAY_EACH (part, &parts)
        if (!only_reads(*part) || ((*part)->callee && (*part)->callee->kind != CALLEE_ELEMENT))
            return false;
    return true;
}

static bool rewrite_c_power(Draft *draft, const Nodes *all, const Node *power)
{
    Arena *arena = draft->arena;
    const SourceFile *file = draft->file;
    const Node *base = power->operands.items[0];
    Tokens tokens = span_tokens(file, span_of(power));
    const Token *name = find_outside_brackets(file, tokens, power->callee->name);
    if (!name || name + 2 >= tokens.end || matching_bracket(file, name + 1) != tokens.end - 1 ||
        !is_text_of(arena, file, all, power, span_of(power)) || !can_be_repeated(arena, base))
        return false;
    const Token *comma = find_outside_brackets(file, (Tokens){name + 2, tokens.end}, ",");
    double factors = exponent_of(file, name).value;
    if (!comma || !(factors >= 2 && factors <= MOST_FACTORS) || factors != trunc(factors) ||
        comma + 3 != tokens.end || tokens_have_comment(tokens))
        return false;
    Strings product = {0};
    while (product.count < (size_t)factors)
        ARRAY_PUSH(arena, &product,
                   expression_operand(arena, file, base, span_of_tokens(name + 2, comma - 1)));
    bool stands_alone =
        token_in(file, tokens.first - 1, "= += -=") && token_in(file, tokens.end, "; + -");
    draft_replace(
        draft, span_of(power),
        arena_printf(arena, stands_alone ? "%s" : "(%s)", join_strings(arena, &product, " * ")));
    return true;
}

bool fix_whole_exponent(Fixer *fixer, Draft *draft, const Remedy *remedy)
{
    (void)fixer;
    const SourceFile *file = draft->file;
    Nodes all = nodes_of(draft->arena, draft->source->syntax.loop);
    size_t count = 0;
    bool has_named = !remedy->node;
    // The #if arm that is compiled decides the types, and the user's build may take another.
    if (loop_has_arms(remedy->loop))
        return false;
    ARRAY_EACH (each, &all) {
        const Node *node = *each;
        if (node->kind != NODE_CALL || node->callee->kind != CALLEE_MATH ||
            node->operands.count != 2 || !word_in(node->callee->name, "pow powf powl") ||
            !has_type_of_base(file, node) ||
            !(source_is_fortran(file) ? rewrite_fortran_power(draft, node)
                                      : rewrite_c_power(draft, &all, node)))
            continue;
        has_named |= node == remedy->node;
        if (!count++)
            draft_reserve(draft, span_of(node));
    }
    draft->fix.assumes = ASSUME_ROUNDING;
    draft->fix.title = source_is_fortran(file) ? count > 1 ? "Write the exponents as integers"
                                                           : "Write the exponent as an integer"
                       : count > 1             ? "Write the powers as products"
                                               : "Write the power as a product";
    return count && has_named;
}
