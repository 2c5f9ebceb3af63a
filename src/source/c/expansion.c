// Expands macros as the C preprocessor does, with arguments, # and ##, but starts only from those
// that hide structure: a loop, a brace, a pragma or a function's name.
//
//     #define KERNEL(name) void name##_cpu(int n)
//     KERNEL(scale) { x = MAX(a, b); }     becomes     void scale_cpu(int n) { x = MAX(a, b); }
//
// Each new piece has the place of the macro's use, so that constructs point at what the user wrote.
#include "expansion.h"

#include "outline/openmp.h"

enum { LEAST_BUDGET = 1 << 18, BUDGET_PER_TOKEN = 16 };

// Which macros to expand.
typedef enum {
    EXPAND_STRUCTURE, // in code: those that hide structure
    EXPAND_PLAIN,     // in a directive: those whose definitions agree
    EXPAND_ALL,       // within an expansion
} Reach;

typedef struct {
    const Piece *items;
    size_t count;
} Span;

// A macro's name, and its arguments if it takes any.
typedef struct {
    Macro *macro;
    Piece name;
    ARRAY(Span) arguments;
    Place place;
    Reach reach; // for what it expands to
} Use;

static void expand(Expander *expander, Span in, Reach reach, Pieces *out);

Expander expander_create(Arena *scratch, const Tree *tree, const SourceFile *file, size_t tokens)
{
    return (Expander){.scratch = scratch,
                      .macros = macros_create(scratch, tree, file),
                      .budget = LEAST_BUDGET + BUDGET_PER_TOKEN * tokens};
}

static Span span_of(Pieces pieces)
{
    return (Span){pieces.items, pieces.count};
}

// Takes from the budget. False once it is used up.
static bool spend(Expander *expander, size_t pieces)
{
    expander->budget -= pieces < expander->budget ? pieces : expander->budget;
    return expander->budget > 0;
}

// The index past the parentheses that open at `open`, or 0.
static size_t skip_arguments(Expander *expander, Span in, size_t open)
{
    if (open >= in.count || in.items[open].mark != '(')
        return 0;
    for (size_t i = open, depth = 0; i < in.count && spend(expander, 1); i++) {
        depth += in.items[i].mark == '(';
        if (in.items[i].mark == ')' && --depth == 0)
            return i + 1;
    }
    return 0;
}

static void split_arguments(Expander *expander, Use *use, Span inside)
{
    size_t start = 0, depth = 0;
    for (size_t i = 0; i < inside.count; i++) {
        char mark = inside.items[i].mark;
        depth += (size_t)((mark == '(') - (mark == ')'));
        bool takes_rest =
            use->macro->variadic && use->arguments.count + 1 >= use->macro->parameters.count;
        if (mark == ',' && !depth && !takes_rest) {
            ARRAY_PUSH(expander->scratch, &use->arguments, (Span){inside.items + start, i - start});
            start = i + 1;
        }
    }
    ARRAY_PUSH(expander->scratch, &use->arguments,
               (Span){inside.items + start, inside.count - start});
}

static bool find_argument(Expander *expander, const Use *use, const Piece *piece, Span *argument)
{
    const Pieces *parameters = &use->macro->parameters;
    for (size_t i = 0; piece_is_word(piece) && i < parameters->count && spend(expander, 1); i++) {
        const Piece *parameter = &parameters->items[i];
        if (parameter->length == piece->length &&
            memcmp(parameter->text, piece->text, piece->length) == 0) {
            *argument = i < use->arguments.count ? use->arguments.items[i] : (Span){0};
            return true;
        }
    }
    return false;
}

static void add_made(Expander *expander, const Use *use, Span made, Pieces *out)
{
    for (size_t i = 0; i < made.count && spend(expander, 1); i++) {
        Piece piece = made.items[i];
        piece.place = use->place;
        piece.from_macro = true;
        ARRAY_PUSH(expander->scratch, out, piece);
    }
}

// Inner quotes stay as they are: only _Pragma reads the result.
static void add_string(Expander *expander, const Use *use, Span argument, Pieces *out)
{
    Arena *scratch = expander->scratch;
    const char *text =
        arena_printf(scratch, "\"%s\"", pieces_text(scratch, argument.items, argument.count));
    Piece string = {.text = text, .length = (uint32_t)strlen(text), .kind = TOKEN_LITERAL};
    if (spend(expander, string.length))
        add_made(expander, use, (Span){&string, 1}, out);
}

static void paste(Expander *expander, const Use *use, Span right, Pieces *out)
{
    Piece *left = &out->items[out->count - 1];
    if (right.count && piece_is_word(left) && is_identifier_byte(*right.items->text) &&
        spend(expander, left->length + right.items->length)) {
        left->text = arena_printf(expander->scratch, "%.*s%.*s", (int)left->length, left->text,
                                  (int)right.items->length, right.items->text);
        left->length = (uint32_t)strlen(left->text);
        left->kind = TOKEN_IDENTIFIER;
        right = (Span){right.items + 1, right.count - 1};
    }
    add_made(expander, use, right, out);
}

// The macro's body, with the arguments in place of its parameters.
static Pieces substitute(Expander *expander, const Use *use)
{
    const Piece *body = use->macro->body.items;
    size_t count = use->macro->body.count, operand_start = 0;
    Pieces out = {0};
    for (size_t i = 0; i < count && expander->budget; i++) {
        bool pastes = i + 1 < count && piece_is(&body[i], "##");
        i += pastes;
        Span span = {&body[i], 1};
        bool is_argument = find_argument(expander, use, &body[i], &span);
        size_t start = out.count;
        if (pastes && out.count > operand_start) {
            paste(expander, use, span, &out);
        } else if (body[i].mark == '#' && i + 1 < count &&
                   find_argument(expander, use, &body[i + 1], &span)) {
            add_string(expander, use, span, &out);
            i++;
        } else if (is_argument && !pastes && !(i + 1 < count && piece_is(&body[i + 1], "##"))) {
            expand(expander, span, use->reach, &out);
        } else {
            add_made(expander, use, span, &out);
        }
        if (pastes)
            continue;
        operand_start = start;
        if (start < out.count)
            out.items[start].spaced = i ? body[i].spaced : use->name.spaced;
    }
    return out;
}

void expand_directive(Expander *expander, Pieces *out, const char *text, Place place)
{
    Pieces words = {0};
    expand(expander, span_of(pieces_of_text(expander->scratch, text)), EXPAND_PLAIN, &words);
    text = pieces_text(expander->scratch, words.items, words.count);
    if (directive_parse(expander->scratch, text, false).binds != BINDS_NOTHING)
        ARRAY_PUSH(expander->scratch, out, (Piece){text, place, .kind = PIECE_DIRECTIVE});
}

// Other pragmas leave nothing behind.
static void expand_pragma_operator(Expander *expander, Span argument, Place place, Pieces *out)
{
    Pieces string = {0};
    expand(expander, argument, EXPAND_ALL, &string);
    if (!string.count || string.items->length < 2 || *string.items->text != '"')
        return;
    const char *text =
        arena_strndup(expander->scratch, string.items->text + 1, string.items->length - 2);
    const char *directive = after_word(skip_blanks(text), "omp");
    if (directive)
        expand_directive(expander, out, directive, place);
}

static bool may_end_type(const Piece *piece)
{
    return piece->mark == '*' || (piece_is_word(piece) && !piece_in(piece, "return else do"));
}

// Whether the body uses an argument before its first parenthesis, as when it builds a function's
// name.
static bool makes_name(Expander *expander, const Use *use)
{
    Span unused;
    bool has_argument = false;
    ARRAY_EACH (piece, &use->macro->body) {
        if (piece->mark == '(' || piece->mark == '{' || piece_in(piece, "for while if"))
            break;
        // `a[0] = b[0]` is a statement, and no name.
        if (piece_in(piece, "= += -= *= /= ["))
            return false;
        has_argument |= find_argument(expander, use, piece, &unused);
    }
    return has_argument;
}

// Before a brace a macro is a header, and before a second pair of parentheses a function's name.
static bool hides_structure(Expander *expander, const Use *use, const Pieces *out, char next)
{
    const Macro *macro = use->macro;
    // In `int f(int a) {`, another #if arm may well have made f a macro.
    if (next == '{' && macro->takes_arguments && out->count > 1 &&
        may_end_type(&out->items[out->count - 2]))
        return makes_name(expander, use);
    return macro->structural || next == '{' || (macro->takes_arguments && next == '(');
}

// Expands the last piece of `out` if it is a macro whose arguments, if any, start at `*next`.
static bool expand_last(Expander *expander, Span in, size_t *next, Reach reach, Pieces *out)
{
    Use use = {.name = out->items[out->count - 1],
               .reach = reach == EXPAND_PLAIN ? EXPAND_PLAIN : EXPAND_ALL};
    bool pragma = piece_is(&use.name, "_Pragma");
    use.macro = pragma ? NULL : macros_find(expander->macros, &use.name);
    if (!pragma &&
        (!use.macro || use.macro->expanding || (reach == EXPAND_PLAIN && !use.macro->plain)))
        return false;
    bool takes_arguments = pragma || use.macro->takes_arguments;
    size_t end = takes_arguments ? skip_arguments(expander, in, *next) : *next;
    if ((takes_arguments && !end) || !spend(expander, 1))
        return false;
    if (!pragma && reach == EXPAND_STRUCTURE &&
        !hides_structure(expander, &use, out, end < in.count ? in.items[end].mark : '\0'))
        return false;
    use.place = use.name.place;
    Span inside = {0};
    if (takes_arguments) {
        inside = (Span){in.items + *next + 1, end - *next - 2};
        if (in.items[end - 1].place.end > use.place.end)
            use.place.end = in.items[end - 1].place.end;
    }
    *next = end;
    out->count--;
    if (pragma) {
        expand_pragma_operator(expander, inside, use.place, out);
        return true;
    }
    if (takes_arguments)
        split_arguments(expander, &use, inside);
    Pieces replacement = substitute(expander, &use);
    use.macro->expanding = true;
    expand(expander, span_of(replacement), use.reach, out);
    use.macro->expanding = false;
    return true;
}

static void expand(Expander *expander, Span in, Reach reach, Pieces *out)
{
    bool too_deep = ++expander->depth > MOST_MACRO_DEPTH;
    for (size_t next = 0; next < in.count;) {
        if (reach == EXPAND_ALL && !spend(expander, 1))
            break;
        size_t start = out->count;
        ARRAY_PUSH(expander->scratch, out, in.items[next++]);
        // What a macro expands to may end in another that takes the arguments which follow.
        while (!too_deep && out->count > start &&
               out->items[out->count - 1].kind == TOKEN_IDENTIFIER &&
               expand_last(expander, in, &next, reach, out) && next < in.count &&
               in.items[next].mark == '(')
            continue;
    }
    expander->depth--;
}

static bool may_hide_structure(Expander *expander, const Pieces *pieces, size_t index)
{
    const Piece *name = &pieces->items[index];
    if (name->kind != TOKEN_IDENTIFIER)
        return false;
    const Macro *macro = macros_find(expander->macros, name);
    if (!macro)
        return piece_is(name, "_Pragma");
    size_t end =
        macro->takes_arguments ? skip_arguments(expander, span_of(*pieces), index + 1) : index + 1;
    return macro->structural ||
           (end && end < pieces->count && is_one_of(pieces->items[end].mark, "{("));
}

void expand_structure(Expander *expander, Pieces *pieces, size_t first)
{
    // Most code has nothing to expand, and stays where it is.
    while (first < pieces->count && !may_hide_structure(expander, pieces, first))
        first++;
    expander->spare.count = 0;
    for (size_t i = first; i < pieces->count; i++)
        ARRAY_PUSH(expander->scratch, &expander->spare, pieces->items[i]);
    pieces->count = first;
    expand(expander, span_of(expander->spare), EXPAND_STRUCTURE, pieces);
}
