// What a function or another construct contains.
#include "ovannotate/source/queries/contents.h"

#include "ovannotate/source/queries/tokens.h"

static bool is_body(const Construct *construct)
{
    return construct->kind == CONSTRUCT_FUNCTION || construct->kind == CONSTRUCT_LAMBDA;
}

static void collect(Arena *arena, const Construct *scope, ConstructKind kind, Constructs *found)
{
    ARRAY_EACH (child, &scope->children) {
        if ((*child)->kind == kind)
            ARRAY_PUSH(arena, found, *child);
        if (!is_body(*child))
            collect(arena, *child, kind, found);
    }
}

Constructs constructs_within(Arena *arena, const Construct *scope, ConstructKind kind)
{
    Constructs found = {0};
    collect(arena, scope, kind, &found);
    if (!scope->later_header)
        return found;
    for (const Construct *header = scope; (header = header->later_header);)
        collect(arena, header, kind, &found);
    ARRAY_KEEP(each, &found, construct_holds(scope, *each));
    return found;
}

bool construct_has_loops(const Construct *construct)
{
    ARRAY_EACH (child, &construct->children)
        if ((*child)->kind == CONSTRUCT_LOOP || construct_has_loops(*child))
            return true;
    return construct->later_header && construct_has_loops(construct->later_header);
}

bool construct_has_if_constexpr(const Construct *construct)
{
    const SourceFile *file = construct->file;
    Tokens tokens = tokens_of(file, construct->range);
    for (const Token *token = tokens.first; token + 1 < tokens.end; token++)
        if (token_in(file, token, "if") && token_in(file, token + 1, "constexpr"))
            return true;
    return false;
}

bool function_declares_scalar(const Construct *function, const char *name)
{
    static const char types[] = "* int long short char unsigned size_t float double bool";
    const SourceFile *file = function->file;
    Tokens tokens = tokens_between(file, function->header.end.offset, function->range.end.offset);
    for (const Token *token = tokens.first; token + 1 < tokens.end; token++)
        if (token > file->outline->tokens.items && token_in(file, token, name))
            return token_in(file, token - 1, types) && !token_in(file, token + 1, "[");
    return false;
}
