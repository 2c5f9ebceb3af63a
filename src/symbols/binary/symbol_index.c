// Finds a binary's symbols by a report's name for them. Each symbol is listed raw and as MAQAO
// shows it, without spaces. The list is sorted, so a name that was cut off finds all that start
// with it: "sim::rel..." finds _ZN3sim5relaxEi, which is listed as "sim::relax(int)".
#include "code.h"

#include "ovannotate/base/text.h"
#include "ovannotate/symbols/symbol.h"

#include <string.h>

// Demanglers differ in their spaces, as in "> >".
static char *without_spaces(Arena *arena, const char *name)
{
    char *text = arena_strdup(arena, name), *end = text;
    for (; *name; name++)
        if (*name != ' ')
            *end++ = *name;
    *end = '\0';
    return text;
}

static int compare_spellings(const void *left, const void *right)
{
    const struct Spelling *a = left, *b = right;
    int order = strcmp(a->text, b->text);
    if (!order)
        order = COMPARE(a->code->address, b->code->address);
    return order ? order : strcmp(a->code->symbol, b->code->symbol);
}

// MAQAO shows some Fortran procedures without their module and underscores.
static const char *readable_spelling(Arena *arena, const char *raw)
{
    if (starts_with(raw, "_Z"))
        return without_spaces(arena, symbol_demangle(arena, raw));
    Symbol symbol = symbol_decode(arena, raw);
    if (strchr(raw, '.'))
        return raw;
    if (symbol.fortran && symbol.name)
        return symbol.name;
    return ends_with(raw, "_") ? arena_strndup(arena, raw, strlen(raw) - 1) : raw;
}

Names names_index(Arena *arena, const Codes *codes)
{
    Names names = {0};
    ARRAY_EACH (code, codes) {
        const char *raw = (*code)->symbol, *readable = readable_spelling(arena, raw);
        ARRAY_PUSH(arena, &names.spellings, (struct Spelling){raw, *code});
        if (!same_string(readable, raw))
            ARRAY_PUSH(arena, &names.spellings, (struct Spelling){readable, *code});
    }
    ARRAY_SORT(&names.spellings, compare_spellings);
    return names;
}

static size_t first_not_before(const Names *names, const char *text)
{
    size_t low = 0, high = names->spellings.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(names->spellings.items[middle].text, text) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Takes "..." off a name that MAQAO cut, and any half of an HTML entity before it, such as "&am".
static void drop_ellipsis(char *text)
{
    text[strlen(text) - strlen("...")] = '\0';
    char *entity = strrchr(text, '&');
    if (entity && !entity[1 + strspn(entity + 1, "amplgt")])
        *entity = '\0';
}

Codes names_find(Arena *arena, const Names *names, const char *name)
{
    char *text = without_spaces(arena, name), *address = strstr(text, "#0x");
    if (address)
        *address = '\0';
    bool cut_off = ends_with(text, "...");
    if (cut_off)
        drop_ellipsis(text);

    Codes found = {0};
    for (size_t i = first_not_before(names, text); *text && i < names->spellings.count; i++) {
        const struct Spelling *spelling = &names->spellings.items[i];
        if (!(cut_off ? starts_with : same_string)(spelling->text, text))
            break;
        ARRAY_PUSH(arena, &found, spelling->code);
    }
    return found;
}
