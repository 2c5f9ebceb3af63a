// Reads a demangled C++ signature, which may be cut off. "void sim::Grid<3>::scale(double, int)
// const" gives the name "scale", the scope "sim::Grid", two parameters, `is_template` and
// `is_const`.
#include "symbol_parts.h"

#include "ovannotate/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// Just past the bracket that closes the one at `open`, or at the end of a cut-off text.
static const char *skip_brackets(const char *open)
{
    int angles = 0, others = 0;
    const char *at = open;
    do {
        // Within parentheses, < and > may be operators.
        angles += others ? 0 : (*at == '<') - (*at == '>');
        others += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
        at++;
    } while (*at && angles + others > 0);
    return at;
}

// Stores the parameters in the parentheses at `open`, and returns what follows them.
static const char *read_parameters(Arena *arena, const char *open, Symbol *symbol)
{
    symbol->has_parameters = true;
    symbol->parameters = (Strings){0};
    const char *start = open + 1, *at = start;
    while (*at) {
        if (*at != ',' && *at != ')') {
            at = strchr("(<[{", *at) ? skip_brackets(at) : at + 1;
            continue;
        }
        if (at > start)
            ARRAY_PUSH(arena, &symbol->parameters,
                       arena_strndup(arena, start, (size_t)(at - start)));
        if (*at++ == ')')
            break;
        start = at + strspn(at, " ");
    }
    return at;
}

// The length of an operator's name, such as "operator+=" or "operator bool", or 0 if none starts
// here.
static size_t operator_length(const char *at)
{
    size_t length = strlen("operator");
    if (!starts_with(at, "operator") || is_identifier_byte(at[length]))
        return 0;
    if (starts_with(at + length, "()"))
        return length + 2;
    if (at[length] == ' ')
        return strcspn(at, "(");
    return length + strspn(at + length, "+-*/%^&|~!=<>,[]");
}

static bool names_lambda(const char *text)
{
    return starts_with(text, "{lambda") || starts_with(text, "'lambda") || starts_with(text, "$_");
}

static void set_name(Arena *arena, Strings *components, Symbol *symbol)
{
    symbol->name = components->count ? components->items[--components->count] : NULL;
    symbol->scope = join_strings(arena, components, "::");
}

void symbol_read_cxx(Arena *arena, const char *signature, Symbol *symbol)
{
    static const char anonymous[] = "(anonymous namespace)";
    Strings components = {0};
    const char *at = signature;
    while (*at) {
        size_t length = operator_length(at);
        bool is_operator = length > 0;
        while (!is_operator && (is_identifier_byte(at[length]) || at[length] == '~'))
            length++;
        if (length) {
            // Intel wraps static functions in a namespace of its own.
            if (!starts_with(at, "_INTERNAL"))
                ARRAY_PUSH(arena, &components, arena_strndup(arena, at, length));
            at += length + (is_operator && at[length] == ' ');
        } else if (starts_with(at, anonymous)) {
            at += strlen(anonymous);
        } else if (*at == '(' && components.count) {
            at = read_parameters(arena, at, symbol);
            symbol->is_const = starts_with(at, " const");
            const char *local = strstr(at, "::");
            symbol->in_lambda = local && names_lambda(local + 2);
            const char *number = symbol->in_lambda ? strstr(local, ")#") : NULL;
            symbol->lambda_number = number ? strtol(number + 2, NULL, 10) : 0;
            if (!local || symbol->in_lambda)
                break;
            // A method of a class that is local to this function.
            components.count = 0;
            at = local;
        } else if (strchr("(<[{", *at)) {
            symbol->is_template |= *at == '<';
            at = skip_brackets(at);
        } else {
            // What came before a space was the return type.
            if (*at == ' ') {
                components.count = 0;
                symbol->is_template = false;
            }
            at++;
        }
    }
    set_name(arena, &components, symbol);
}

// Each name in a mangled symbol follows its length, so "_ZN3sim5scaleIdE" starts with sim::scale.
// No name is set if the cut may have taken the last one.
void symbol_read_mangled_start(Arena *arena, const char *mangled, Symbol *symbol)
{
    Strings components = {0};
    const char *at = mangled + strlen("_Z");
    bool nested = *at == 'N';
    at += strspn(at, "NKL");
    while (isdigit((unsigned char)*at) && (nested || !components.count)) {
        char *name;
        size_t length = strtoul(at, &name, 10);
        if (length >= strlen(name))
            return;
        if (!starts_with(name, "_GLOBAL__N"))
            ARRAY_PUSH(arena, &components, arena_strndup(arena, name, length));
        at = name + length;
    }
    symbol->is_template = *at == 'I';
    if (!nested || *at == 'E' || *at == 'I')
        set_name(arena, &components, symbol);
}
