// Whether a number that only the run knows is likely to count a few things, such as dimensions or
// channels. Its name can show that, as can what the file sets it to, passes for it or compares it
// with. None of this is proof, so no advice may take it for a fact.
#include "counts.h"

#include "ovannotate/base/words.h"
#include "ovannotate/loops/nodes.h"
#include "ovannotate/source/queries/tokens.h"

enum { MOST_NAME_BYTES = 40, MOST_COPIES = 3 };

// In lower case, and without underscores or the m_ of a member. Empty if it is too long.
static void fold_name(Bytes name, char folded[MOST_NAME_BYTES])
{
    size_t length = 0, start = name.length > 2 && starts_with(name.bytes, "m_") ? 2 : 0;
    for (size_t i = start; i < name.length && name.length < MOST_NAME_BYTES; i++)
        if (name.bytes[i] != '_')
            folded[length++] = lower_case(name.bytes[i]);
    folded[length] = '\0';
}

// Plain `dim`, `neq` and `nspec` are left out: they count a whole system's unknowns or elements
// about as often.
static bool is_named_as_few(Bytes name)
{
    static const char *const prefixes[] = {"n", "nb", "no", "nr", "num", "numof", "numberof"};
    static const char things[] = "dim dims dimension dimensions chan chans channel channels comp "
                                 "comps component components species var vars phase phases "
                                 "fields fluids ghost ghosts";
    char folded[MOST_NAME_BYTES];
    fold_name(name, folded);
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(folded, prefixes[i]) && word_in(folded + strlen(prefixes[i]), things))
            return true;
    return word_in(folded,
                   "dimension spacedim sdim nsd degree order norder meqn numeqn mwaves numwaves");
}

bool is_named_as_component(const Variable *counter)
{
    char folded[MOST_NAME_BYTES];
    fold_name((Bytes){counter->name, strlen(counter->name)}, folded);
    return word_in(folded, "dim idim dir idir axis comp icomp component chan ichan channel "
                           "ivar species ispecies");
}

// The token's value if it is a single digit, else -1.
static int digit_of(const SourceFile *file, const Token *token)
{
    char first = file->content.bytes[token->offset];
    return token->length == 1 && is_digit(first) ? first - '0' : -1;
}

static bool is_few_digit(const SourceFile *file, const Token *token)
{
    return digit_of(file, token) >= 2 && digit_of(file, token) <= SHORT_LOOP;
}

// The next use of the name that has a token before it and two after it, or NULL.
static const Token *next_use(const SourceFile *file, Tokens *rest, const char *name)
{
    const Token *use = tokens_find_code(file, *rest, name);
    if (!use || use + 2 >= rest->end)
        return NULL;
    rest->first = use + 1;
    return use == file->outline->tokens.items ? next_use(file, rest, name) : use;
}

// As in `if (n == 3)`. A test for 0 or 1 only guards a special case of any length.
static bool is_compared_with_few(const Construct *function, const char *name)
{
    const SourceFile *file = function->file;
    Tokens rest = tokens_of(file, function->range);
    for (const Token *use; (use = next_use(file, &rest, name));)
        if (token_in(file, use + 1, "== != /= .eq. .ne.") && is_few_digit(file, use + 2) &&
            !token_in(file, use - 1, "+ - * / &") &&
            (source_is_fortran(file) || !token_in(file, use - 1, "%")))
            return true;
    return false;
}

// Whether the file sets that member or global variable, and only ever to small numbers.
static bool is_only_set_to_few(const SourceFile *file, const char *name)
{
    bool is_set = false;
    Tokens rest = tokens_between(file, 0, UINT32_MAX);
    for (const Token *use; (use = next_use(file, &rest, name));) {
        if (token_in(file, use + 1, "++ += *= <<=") || token_in(file, use - 1, "++ & >>"))
            return false;
        if (!token_in(file, use + 1, "="))
            continue;
        if (digit_of(file, use + 2) < 0 ||
            (use + 3 < rest.end && token_in(file, use + 3, "+ * ** <<")))
            return false;
        is_set |= is_few_digit(file, use + 2);
    }
    return is_set;
}

// The item at that place in the first list in parentheses among the tokens. Empty without one.
static Tokens list_item(const SourceFile *file, Tokens tokens, size_t place)
{
    const Token *open = tokens_find_code(file, tokens, "("), *first = open ? open + 1 : tokens.end;
    size_t depth = 0;
    for (const Token *token = first; token < tokens.end; token++) {
        if (!depth && token_in(file, token, ", )")) {
            if (!place--)
                return (Tokens){first, token};
            if (token_in(file, token, ")"))
                break;
            first = token + 1;
        } else {
            depth += token_in(file, token, "( [ {");
            depth -= depth && token_in(file, token, ") ] }");
        }
    }
    return (Tokens){0};
}

// The place of the function's parameter of that name, or -1.
static long parameter_place(const Construct *function, const char *name)
{
    const SourceFile *file = function->file;
    Tokens header = tokens_between(file, function->header.end.offset, function->range.end.offset);
    if (header.first == header.end || !token_in(file, header.first, "("))
        return -1;
    Tokens item;
    for (size_t place = 0; (item = list_item(file, header, place)).first; place++) {
        const Token *use = tokens_find_code(file, item, name);
        if (use && (use + 1 == item.end || token_in(file, use + 1, "=")))
            return (long)place;
    }
    return -1;
}

// Whether the file calls the function, and always with a small number at that place.
static bool is_only_passed_few(const Construct *function, size_t place)
{
    const SourceFile *file = function->file;
    bool is_called = false;
    ARRAY_EACH (caller, &file->outline->constructs)
        ARRAY_EACH (call, &(*caller)->calls) {
            if (*caller == function || !same_string(call->name, function->name))
                continue;
            Tokens argument = list_item(file, tokens_of(file, call->range), place);
            if (!argument.first || argument.first + 1 != argument.end ||
                !(is_few_digit(file, argument.first) ||
                  is_named_as_few(token_text(file, argument.first))))
                return false;
            is_called = true;
        }
    return is_called;
}

typedef struct {
    const Construct *function; // NULL for a loop of a file that is included into one
    const Node *body;          // the function's, or NULL
    unsigned copies;           // how many assignments were followed to get here
} Search;

static bool is_few(Search search, const Node *count);

// How many of the assignments at or below the node give the variable a likely small value.
static size_t count_small_assignments(Search search, const Node *node, const Variable *variable)
{
    const Node *const *parts = node->operands.items;
    if (node->kind == NODE_DECLARE && node->variable == variable)
        return !node->operands.count || is_few(search, parts[0]);
    if (node->kind == NODE_ASSIGN && parts[0]->variable == variable)
        return !*node->name && is_few(search, parts[1]);
    size_t count = 0;
    ARRAY_EACH (part, &node->operands)
        count += *part ? count_small_assignments(search, *part, variable) : 0;
    return count;
}

// A 0 or 1 may be only the value that it has until a routine or the input sets it.
static bool gives_real_value(const Node *node, const void *variable)
{
    bool sets = node->kind == NODE_DECLARE
                    ? node->variable == variable && node->operands.count
                    : node->kind == NODE_ASSIGN && node->operands.items[0]->variable == variable;
    const Node *value = sets ? node->operands.items[node->operands.count - 1] : NULL;
    return value && (value->kind != NODE_INTEGER || value->number > 1);
}

static bool is_few_variable(Search search, const Variable *variable)
{
    long place = parameter_place(search.function, variable->name);
    if (place >= 0)
        return is_only_passed_few(search.function, (size_t)place);
    if (variable->is_static)
        return is_only_set_to_few(search.function->file, variable->name);
    return search.body && search.copies++ < MOST_COPIES &&
           node_find(search.body, gives_real_value, variable) &&
           count_small_assignments(search, search.body, variable) ==
               count_assignments(search.body, variable);
}

// The name of a variable, of a member, or of a method without arguments. Else NULL.
static const char *name_of(const Node *node)
{
    if (node->kind == NODE_CALL)
        return node->operands.count == node->callee->has_object ? node->callee->name : NULL;
    return node->kind == NODE_VARIABLE ? node->variable->name
           : node->kind == NODE_MEMBER ? node->name
                                       : NULL;
}

static bool is_few(Search search, const Node *count)
{
    const Node *const *parts = count->operands.items;
    if (count->kind == NODE_INTEGER)
        return count->number >= 0 && count->number <= SHORT_LOOP;
    if (count->kind == NODE_BINARY)
        return word_in(count->name, "+ -") && is_few(search, parts[0]) && is_few(search, parts[1]);
    if (count->kind == NODE_IF)
        return parts[2] && is_few(search, parts[1]) && is_few(search, parts[2]);
    if (count->kind == NODE_CALL && same_string(count->callee->name, "min") &&
        count->operands.count == 2)
        return is_few(search, parts[0]) || is_few(search, parts[1]);
    const char *name = name_of(count);
    if (!name || !*name)
        return false;
    if (is_named_as_few((Bytes){name, strlen(name)}))
        return true;
    return search.function &&
           (is_compared_with_few(search.function, name) ||
            (count->kind == NODE_VARIABLE && is_few_variable(search, count->variable)) ||
            (count->kind == NODE_MEMBER && is_only_set_to_few(search.function->file, name)));
}

bool counts_few(const SourceLoop *source, const Node *count)
{
    return is_few(
        (Search){construct_enclosing(source->loop, CONSTRUCT_FUNCTION), source->syntax.function},
        count);
}
