// Reads statements, and adds the loops and OpenMP directives among them to the outline:
//
//     for (...) s;  while (...) s;  do s; while (...);   loops, except for `do ... while (0)`
//     again: ...; goto again;                            a loop from the label to the goto
//     FOR_EACH(i, n) { ... }                             a loop, though the macro is unknown
//     #pragma omp parallel                               a directive, with the next statement
#include "parser.h"

#include "outline/openmp.h"

bool starts_statement(const Piece *piece)
{
    if (piece->kind != TOKEN_KEYWORD)
        return piece->kind == PIECE_DIRECTIVE;
    return piece_is(piece, "for") || piece_is(piece, "if") || piece_is(piece, "while") ||
           piece_is(piece, "do") || piece_is(piece, "else") || piece_is(piece, "switch") ||
           piece_is(piece, "goto") || piece_is(piece, "case") || piece_is(piece, "try");
}

// The body of an if, a loop or a directive. It counts as one level of nesting, with or without
// braces.
static size_t read_substatement(Parser *parser, size_t index, size_t end)
{
    if (mark_at(parser, index) == '{')
        return read_statement(parser, index, end);
    if (!parser_enter(parser, index))
        return index;
    index = read_statement(parser, index, end);
    parser_leave(parser);
    return index;
}

// The parentheses after a keyword, and after words such as `constexpr`.
static size_t read_condition(Parser *parser, size_t keyword)
{
    size_t index = keyword + 1;
    if (piece_is_word(piece_at(parser, index)) && is_one_of(mark_at(parser, index + 1), "({"))
        index++;
    return opens_at(parser, index, '(') ? read_enclosed(parser, index) : index;
}

// Adds a loop to the outline. Nested loops that come from one macro have one place in the source
// and count as one loop, so for the inner ones this returns NULL.
static Construct *open_loop(Parser *parser, size_t index, size_t header_end, LoopForm form)
{
    const Piece *keyword = piece_at(parser, index);
    if (parser->open_loop && parser->open_loop->place.start == keyword->place.start)
        return NULL;
    Construct *loop = parser_open(parser, CONSTRUCT_LOOP, index, index, header_end);
    loop->form = keyword->from_macro ? LOOP_MACRO : form;
    return loop;
}

static size_t read_loop_body(Parser *parser, size_t keyword, size_t index, size_t end)
{
    const Piece *outer = parser->open_loop;
    parser->open_loop = piece_at(parser, keyword);
    index = read_substatement(parser, index, end);
    parser->open_loop = outer;
    return index;
}

static size_t read_loop(Parser *parser, size_t index, size_t end, LoopForm form)
{
    size_t body = read_condition(parser, index);
    Construct *loop = open_loop(parser, index, body, form);
    size_t next = read_loop_body(parser, index, body, end);
    if (loop)
        parser_close(parser, loop, next);
    return next;
}

static bool is_while_zero(const Parser *parser, size_t index)
{
    return is_keyword_at(parser, index, "while") && mark_at(parser, index + 3) == ')' &&
           piece_in(piece_at(parser, index + 2), "0 false");
}

static size_t read_do(Parser *parser, size_t index, size_t end)
{
    bool runs_once = is_while_zero(parser, skip_piece(parser, index + 1));
    Construct *loop = runs_once ? NULL : open_loop(parser, index, index + 1, LOOP_DO);
    size_t next = runs_once ? read_substatement(parser, index + 1, end)
                            : read_loop_body(parser, index, index + 1, end);
    if (next < end && is_keyword_at(parser, next, "while")) {
        next = read_condition(parser, next);
        next += mark_at(parser, next) == ';';
    }
    if (loop)
        parser_close(parser, loop, next);
    return next;
}

static size_t read_if(Parser *parser, size_t index, size_t end)
{
    for (;; index++) {
        index = read_substatement(parser, read_condition(parser, index), end);
        if (index >= end || !is_keyword_at(parser, index, "else"))
            return index;
        if (!is_keyword_at(parser, index + 1, "if"))
            return read_substatement(parser, index + 1, end);
    }
}

static size_t read_try(Parser *parser, size_t index, size_t end)
{
    index = read_substatement(parser, index + 1, end);
    while (index < end && is_keyword_at(parser, index, "catch"))
        index = read_substatement(parser, read_condition(parser, index), end);
    return index;
}

static size_t read_goto(Parser *parser, size_t index, size_t end)
{
    const Piece *target = piece_at(parser, index + 1);
    const size_t *label = table_find(&parser->body.labels, target->text, target->length);
    size_t next = read_expression(parser, index + 1, end);
    next += mark_at(parser, next) == ';';
    if (label) {
        Construct *loop = parser_open(parser, CONSTRUCT_LOOP, *label, *label, *label + 1);
        loop->form = LOOP_GOTO;
        parser_close(parser, loop, next);
    }
    return next;
}

// Whether this is `NAME(...)` used as a loop's header, where the tree does not define the macro. It
// is if a block follows, or if a statement follows and the name has a word such as "for".
static bool is_unknown_loop(const Parser *parser, size_t index)
{
    const Piece *name = piece_at(parser, index);
    if (name->kind != TOKEN_IDENTIFIER || !opens_at(parser, index + 1, '('))
        return false;
    const Piece *next = piece_at(parser, skip_piece(parser, index + 1));
    if (next->mark == '{')
        return true;
    if (next->kind != TOKEN_IDENTIFIER && !piece_is(next, "if") && !piece_is(next, "for"))
        return false;
    const char *word = lower_case_copy(parser->builder->scratch, name->text, name->length);
    if (strstr(word, "pragma") || strstr(word, "omp") || strstr(word, "unroll"))
        return false;
    return starts_with(word, "for") || ends_with(word, "for") || strstr(word, "for_") ||
           strstr(word, "foreach") || strstr(word, "forall");
}

static size_t read_directive(Parser *parser, size_t index, size_t end)
{
    Directive directive =
        directive_parse(parser->builder->scratch, piece_at(parser, index)->text, false);
    Construct *construct = parser_open(parser, CONSTRUCT_DIRECTIVE, index, index, index + 1);
    directive_describe(parser->builder->arena, construct, &directive);
    size_t next = index + 1;
    // Only a loop can follow, whatever the macro's name.
    if (directive.binds == BINDS_LOOP && piece_at(parser, next)->kind == TOKEN_IDENTIFIER &&
        opens_at(parser, next + 1, '(') &&
        !starts_statement(piece_at(parser, skip_piece(parser, next + 1))))
        next = read_loop(parser, next, end, LOOP_MACRO);
    else
        next = read_substatement(parser, next, end);
    parser_close(parser, construct, next);
    return next;
}

// Skips one thing that may stand before a statement: a label, an attribute, or a macro that expands
// to a pragma or to nothing. Labels are recorded for read_goto(). Returns `index` if there is none.
static size_t skip_prefix(Parser *parser, size_t index, size_t end)
{
    const Piece *piece = piece_at(parser, index);
    if (is_keyword_at(parser, index, "case") || is_keyword_at(parser, index, "default")) {
        do
            index = skip_piece(parser, index);
        while (index < end && !is_one_of(mark_at(parser, index - 1), ":;"));
        return index;
    }
    if (piece->kind != TOKEN_IDENTIFIER)
        return is_keyword_at(parser, index, "else") ? index + 1 : skip_attributes(parser, index);
    if (mark_at(parser, index + 1) == ':') {
        *TABLE_ENTRY(parser->builder->scratch, &parser->body.labels, size_t, piece->text,
                     piece->length) = index;
        return index + 2;
    }
    bool has_arguments = opens_at(parser, index + 1, '(');
    const Piece *next = piece_at(parser, has_arguments ? skip_piece(parser, index + 1) : index + 1);
    bool is_prefix = starts_statement(next) ? !piece_is(next, "else")
                                            : next->mark == '{' && looks_like_macro(piece);
    // With arguments, it may as well be a whole statement that lacks its semicolon.
    if (!is_prefix || is_unknown_loop(parser, index) ||
        (has_arguments && !piece_in(next, "for while do")))
        return index;
    return has_arguments ? read_enclosed(parser, index + 1) : index + 1;
}

static size_t read_keyword_statement(Parser *parser, size_t index, size_t end)
{
    const Piece *keyword = piece_at(parser, index);
    if (piece_is(keyword, "for"))
        return read_loop(parser, index, end, LOOP_FOR);
    if (piece_is(keyword, "while"))
        return read_loop(parser, index, end, LOOP_WHILE);
    if (piece_is(keyword, "do"))
        return read_do(parser, index, end);
    if (piece_is(keyword, "if"))
        return read_if(parser, index, end);
    if (piece_is(keyword, "try"))
        return read_try(parser, index, end);
    if (piece_is(keyword, "goto"))
        return read_goto(parser, index, end);
    return read_substatement(parser, read_condition(parser, index), end);
}

static size_t read_bare_statement(Parser *parser, size_t index, size_t end)
{
    if (mark_at(parser, index) == '{')
        return read_enclosed(parser, index);
    if (piece_at(parser, index)->kind == PIECE_DIRECTIVE)
        return read_directive(parser, index, end);
    if (starts_statement(piece_at(parser, index)))
        return read_keyword_statement(parser, index, end);
    if (is_unknown_loop(parser, index))
        return read_loop(parser, index, end, LOOP_MACRO);
    size_t next = read_local_definition(parser, index, end);
    if (next > index)
        return next;
    next = read_expression(parser, index, end);
    return next + (mark_at(parser, next) == ';');
}

size_t read_statement(Parser *parser, size_t index, size_t end)
{
    for (size_t next; index < end && (next = skip_prefix(parser, index, end)) > index;)
        index = next;
    if (index < end)
        index = read_bare_statement(parser, index, end);
    return index < end ? index : end;
}
