// Reads expressions for their calls and lambdas. `RAJA::forall<P>(range, [=](int i) { ... })` adds
// a call of forall to the enclosing function, and a lambda whose `holder` is that call.
#include "parser.h"

// The index of a lambda's body, given the index just past its `[...]`. 0 if this is no lambda.
static size_t find_lambda_body(const Parser *parser, size_t index)
{
    bool in_type = false;
    for (size_t steps = 0; steps < MOST_LOOK_AHEAD; steps++) {
        const Piece *piece = piece_at(parser, index);
        if (piece->mark == '{')
            return index;
        in_type |= piece_is(piece, "->") || piece_is(piece, "requires");
        size_t next = skip_template_arguments(parser, index);
        if (next == index && !piece_is_word(piece) && !opens_at(parser, index, '(') &&
            !opens_at(parser, index, '[') && !(in_type && piece_in(piece, "-> :: * & && ||")))
            break;
        index = next > index ? next : skip_piece(parser, index);
    }
    return 0;
}

static size_t read_lambda(Parser *parser, size_t first, size_t introducer_end, size_t body)
{
    Construct *lambda = parser_open(parser, CONSTRUCT_LAMBDA, first, first, introducer_end);
    if (parser->call && !lambda->holder) {
        Call *holder = ARENA_NEW(parser->builder->arena, Call);
        *holder = *parser->call;
        lambda->holder = holder;
    }
    const Call *call = parser->call;
    parser->call = NULL;
    read_enclosed(parser, body);
    parser->call = call;
    parser_close(parser, lambda, skip_piece(parser, body));
    return skip_piece(parser, body);
}

// Whether an operand comes before this `[`, which then is a subscript and starts no lambda.
static bool follows_operand(const Parser *parser, size_t index)
{
    const Piece *before = piece_at(parser, index - 1);
    if (before->kind == TOKEN_KEYWORD)
        return !piece_in(before, "return co_return co_yield else do");
    if (before->kind != TOKEN_PUNCTUATION)
        return before->kind != PIECE_DIRECTIVE;
    // After a '>' or '*' there may be an array's size, as in `new T *[n]{}`.
    return is_one_of(before->mark, "]>*");
}

static size_t read_square_brackets(Parser *parser, size_t open)
{
    size_t end = skip_piece(parser, open);
    bool introduces = !follows_operand(parser, open) && mark_at(parser, open + 1) != '[' &&
                      piece_at(parser, open + 1)->kind != TOKEN_LITERAL;
    size_t body = introduces ? find_lambda_body(parser, end) : 0;
    return body ? read_lambda(parser, open, end, body) : read_enclosed(parser, open);
}

// CUDA's `kernel<<<blocks, threads>>>(...)`.
static size_t skip_launch(const Parser *parser, size_t index)
{
    if (!piece_is(piece_at(parser, index), "<<") || mark_at(parser, index + 1) != '<')
        return index;
    size_t i = index;
    for (size_t steps = 0; steps < MOST_LOOK_AHEAD; steps++, i = skip_piece(parser, i))
        if (piece_is(piece_at(parser, i), ">>") && mark_at(parser, i + 1) == '>')
            return i + 2;
    return index;
}

// Whether what was taken for template arguments is rather `a < b && c > (d)`.
static bool is_comparison(const Parser *parser, Name name)
{
    for (size_t i = name.last + 2; i + 1 < name.end; i = skip_piece(parser, i))
        if (piece_in(piece_at(parser, i), "&& || ?") && !is_one_of(mark_at(parser, i + 1), ",>"))
            return true;
    return false;
}

static size_t read_call(Parser *parser, Name name, size_t open)
{
    Builder *builder = parser->builder;
    Call call = {name_unqualified(parser, name), name_qualifier(parser, name),
                 builder_range(builder, piece_at(parser, name.first)->place.start,
                               piece_at(parser, parser->partners[open])->place.end)};
    if (parser->body.function)
        ARRAY_PUSH(builder->arena, &parser->body.function->calls, call);
    const Call *outer = parser->call;
    parser->call = &call;
    size_t end = read_enclosed(parser, open);
    parser->call = outer;
    return end;
}

// Reads what starts with an identifier: a call, a lambda that a macro introduces, or a plain name.
static size_t read_named(Parser *parser, size_t index, size_t limit)
{
    char next = mark_at(parser, index + 1);
    if (next && next != '(' && next != '<')
        return index + 1;
    Name name = read_name(parser, index);
    size_t open = skip_launch(parser, name.end);
    if (!opens_at(parser, open, '(') || is_comparison(parser, name))
        return name.last + 1;
    // An operand `NAME(...) {` has a macro for its introducer, such as KOKKOS_LAMBDA.
    size_t end = skip_piece(parser, open);
    bool is_operand =
        is_one_of(mark_at(parser, index - 1), "(,=") || is_keyword_at(parser, index - 1, "return");
    size_t body = is_operand && name.end == index + 1 ? find_lambda_body(parser, end) : 0;
    if (body && body < limit && (body == end || looks_like_macro(piece_at(parser, index))))
        return read_lambda(parser, index, index + 1, body);
    return read_call(parser, name, open);
}

size_t read_expression(Parser *parser, size_t index, size_t end)
{
    while (index < end) {
        const Piece *piece = parser->pieces[index];
        if (piece->kind == TOKEN_IDENTIFIER) {
            index = read_named(parser, index, end);
        } else if (piece->mark == ';' || starts_statement(piece)) {
            break;
        } else if (!parser->partners[index]) {
            index++;
        } else if (piece->mark == '[') {
            index = read_square_brackets(parser, index);
        } else {
            index = read_enclosed(parser, index);
        }
    }
    return index < end ? index : end;
}

// Statement expressions and the arguments of macros put statements inside any brackets.
size_t read_enclosed(Parser *parser, size_t open)
{
    size_t close = parser->partners[open];
    if (!parser_enter(parser, open))
        return close + 1;
    bool braces = mark_at(parser, open) == '{';
    for (size_t i = open + 1; i < close;) {
        if (braces || starts_statement(parser->pieces[i]) || mark_at(parser, i) == ';')
            i = read_statement(parser, i, close);
        else
            i = read_expression(parser, i, close);
    }
    parser_leave(parser);
    return close + 1;
}
