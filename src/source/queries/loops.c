#include "ovannotate/source/queries.h"

#include "ovannotate/base/words.h"

bool token_is_code(const Token *token)
{
    return token->kind != TOKEN_COMMENT && !token->in_directive;
}

bool token_in(const SourceFile *file, const Token *token, const char *list)
{
    return word_in_list(file->content.bytes + token->offset, token->length, list);
}

bool token_same(const SourceFile *file, const Token *a, const Token *b)
{
    return a->length == b->length &&
           !memcmp(file->content.bytes + a->offset, file->content.bytes + b->offset, a->length);
}

const Construct *loop_directive(const Construct *loop)
{
    const Construct *parent = loop->parent;
    return parent && parent->kind == CONSTRUCT_DIRECTIVE && parent->collapse ? parent : NULL;
}

const Construct *collapsed_innermost(const Construct *loop)
{
    const Construct *directive = loop_directive(loop);
    for (unsigned depth = 1;
         directive && depth < directive->collapse && loop->children.count == 1 &&
         loop->children.items[0]->kind == CONSTRUCT_LOOP;
         depth++)
        loop = loop->children.items[0];
    return loop;
}

bool construct_has_loops(const Construct *construct)
{
    ARRAY_EACH (child, &construct->children)
        if ((*child)->kind == CONSTRUCT_LOOP || construct_has_loops(*child))
            return true;
    return false;
}

bool loop_asks_simd(const Construct *loop)
{
    const Construct *directive = loop_directive(loop);
    if (directive && directive_has_word(directive, "simd"))
        return true;
    const Outline *outline = loop->file->outline;
    for (size_t i = outline_token_from(outline, loop->header.start.offset);
         i-- > 0 && !token_is_code(&outline->tokens.items[i]);)
        if (token_in(loop->file, &outline->tokens.items[i], "simd ivdep vectorize independent"))
            return true;
    return false;
}

const Token *loop_counter(const Construct *loop)
{
    const Outline *outline = loop->file->outline;
    unsigned semicolons = 0;
    size_t end = outline_token_from(outline, loop->header.end.offset);
    for (size_t i = outline_token_from(outline, loop->header.start.offset); i < end; i++) {
        const Token *token = &outline->tokens.items[i];
        semicolons += token_in(loop->file, token, ";");
        if (semicolons == 2 && token->kind == TOKEN_IDENTIFIER)
            return token;
    }
    return NULL;
}

bool loop_has_arms(const Construct *loop)
{
    ARRAY_EACH (arm, &loop->file->outline->branches)
        if ((*arm)->first_line > loop->range.start.line &&
            (*arm)->first_line <= loop->range.end.line)
            return true;
    return false;
}
