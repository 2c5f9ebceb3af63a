// Compares a signature's parameter types with a definition's, whose typedefs are not resolved.
#include "placing.h"

#include <string.h>

enum { IMPOSSIBLE = -1 };

typedef struct {
    Strings names;    // identifiers that are no keywords
    unsigned builtin; // a bit for each built-in type word outside template arguments
    unsigned pointers, references;
    bool is_const, is_pack, is_function;
} Type;

static const char *const builtin_words[] = {"void",     "bool",  "char",   "short", "long",
                                            "unsigned", "float", "double", "int"};
enum { INT_BIT = 1 << 8, SIZED_BITS = 1 << 3 | 1 << 4 | 1 << 5 };

static void add_word(Arena *arena, Type *type, const char *word, bool outermost)
{
    for (size_t i = 0; outermost && i < COUNT_OF(builtin_words); i++) {
        if (same_string(word, builtin_words[i])) {
            type->builtin |= 1U << i;
            return;
        }
    }
    if (same_string(word, "const"))
        type->is_const |= outermost && !type->pointers;
    else if (!same_string(word, "std"))
        ARRAY_PUSH(arena, &type->names, word);
}

static Type read_type(Arena *arena, const char *text)
{
    Type type = {.is_pack = strstr(text, "...") != NULL};
    int depth = 0;
    for (const char *at = text; *at;) {
        size_t length = 0;
        while (is_identifier_byte(at[length]))
            length++;
        if (length)
            add_word(arena, &type, arena_strndup(arena, at, length), depth == 0);
        depth += (*at == '<') - (*at == '>');
        if (depth == 0) {
            type.pointers += *at == '*' || *at == '[';
            type.references += *at == '&';
            type.is_function |= *at == '(';
        }
        at += length ? length : 1;
    }
    if (type.builtin & SIZED_BITS)
        type.builtin &= ~(unsigned)INT_BIT;
    return type;
}

static int type_fit(const Type *compiled, const Type *written)
{
    if (compiled->is_function || written->is_function)
        return compiled->is_function == written->is_function;
    // A typedef can hide pointers and references, but cannot take them away.
    if (written->builtin &&
        (written->builtin != compiled->builtin || written->pointers != compiled->pointers ||
         written->references != compiled->references))
        return IMPOSSIBLE;
    if (written->pointers > compiled->pointers || (written->references && !compiled->references))
        return IMPOSSIBLE;
    int fit = (written->builtin ? 2 : 0) + (written->pointers == compiled->pointers &&
                                            written->references == compiled->references);
    if (compiled->pointers || compiled->references)
        fit += written->is_const == compiled->is_const;
    ARRAY_EACH (name, &written->names)
        fit += 2 * strings_contain(&compiled->names, *name);
    return fit;
}

int signature_fit(Arena *arena, const Symbol *symbol, const Construct *function)
{
    if (!symbol->has_parameters)
        return 0;
    size_t count = function->parameters.count;
    if (count == 1 && same_string(function->parameters.items[0], "void"))
        count = 0;
    int total = (symbol->is_template == function->is_template) +
                (!symbol->cut_off && symbol->is_const == function->is_const);
    for (size_t i = 0; i < count; i++) {
        Type written = read_type(arena, function->parameters.items[i]);
        if (written.is_pack)
            return total;
        if (i >= symbol->parameters.count)
            return symbol->cut_off ? total : IMPOSSIBLE;
        Type compiled = read_type(arena, symbol->parameters.items[i]);
        int fit = type_fit(&compiled, &written);
        if (fit == IMPOSSIBLE)
            return IMPOSSIBLE;
        total += fit;
    }
    return count == symbol->parameters.count ? total : IMPOSSIBLE;
}
