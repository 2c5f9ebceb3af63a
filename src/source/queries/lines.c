#include "ovannotate/source/queries.h"

#include <string.h>
#include <strings.h>

const Construct *bound_loop(const Construct *directive)
{
    if (directive->kind != CONSTRUCT_DIRECTIVE || !directive->collapse ||
        !directive->children.count)
        return NULL;
    const Construct *child = directive->children.items[0];
    return child->kind == CONSTRUCT_LOOP ? child : bound_loop(child);
}

static bool is_body(const Construct *construct)
{
    return construct->kind == CONSTRUCT_FUNCTION || construct->kind == CONSTRUCT_LAMBDA;
}

const Construct *loop_at(const SourceFile *file, unsigned line)
{
    const Construct *construct = outline_construct_at(file->outline, line);
    const Construct *bound = construct ? bound_loop(construct) : NULL;
    return bound ? bound : construct_enclosing(construct, CONSTRUCT_LOOP);
}

const Construct *function_at(const SourceFile *file, unsigned line)
{
    return construct_enclosing(outline_construct_at(file->outline, line), CONSTRUCT_FUNCTION);
}

const Construct *outer_loop(const Construct *loop)
{
    return construct_enclosing(loop->parent, CONSTRUCT_LOOP);
}

static const Construct *with_directives(const Construct *loop)
{
    const Construct *outer = loop;
    while (outer->parent && bound_loop(outer->parent) == loop)
        outer = outer->parent;
    return outer;
}

bool loop_holds_line(const Construct *loop, unsigned line)
{
    return construct_holds_line(with_directives(loop), line);
}

bool loop_starts_at(const Construct *loop, unsigned line)
{
    return line >= with_directives(loop)->range.start.line && line <= loop->header.end.line;
}

const Construct *collapsed_loop(const Construct *loop)
{
    const Construct *outer = loop;
    unsigned depth = 1;
    for (; outer->parent && outer->parent->kind == CONSTRUCT_LOOP; depth++)
        outer = outer->parent;
    bool bound = loop->kind == CONSTRUCT_LOOP && loop->form != LOOP_ARRAY && outer->parent &&
                 outer->parent->kind == CONSTRUCT_DIRECTIVE && depth <= outer->parent->collapse;
    return bound ? outer : loop;
}

const Construct *outlined_around(const Construct *construct)
{
    for (; construct && construct->kind != CONSTRUCT_FUNCTION; construct = construct->parent)
        if (construct->kind == CONSTRUCT_DIRECTIVE && directive_is_outlined(construct))
            return construct;
    return NULL;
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
    return found;
}

Constructs outlined_within(Arena *arena, const Construct *scope)
{
    Constructs directives = constructs_within(arena, scope, CONSTRUCT_DIRECTIVE);
    ARRAY_KEEP(directive, &directives, directive_is_outlined(*directive));
    return directives;
}

Bytes token_text(const SourceFile *file, size_t index)
{
    const Token *token = &file->outline->tokens.items[index];
    return (Bytes){file->content.bytes + token->offset, token->length};
}

bool token_is(const SourceFile *file, size_t index, const char *text)
{
    Bytes token = token_text(file, index);
    return token.length == strlen(text) &&
           (source_is_fortran(file) ? strncasecmp : strncmp)(token.bytes, text, token.length) == 0;
}

unsigned first_statement_line(const Construct *loop)
{
    const SourceFile *file = loop->file;
    size_t i = outline_token_from(file->outline, loop->header.end.offset);
    while (i < file->outline->tokens.count &&
           (file->outline->tokens.items[i].kind == TOKEN_COMMENT || token_is(file, i, "{")))
        i++;
    return i < file->outline->tokens.count
               ? source_position(file, file->outline->tokens.items[i].offset).line
               : loop->range.end.line;
}

unsigned last_statement_line(const Construct *loop)
{
    const SourceFile *file = loop->file;
    const Construct *last =
        loop->children.count ? loop->children.items[loop->children.count - 1] : NULL;
    unsigned end_line = loop->range.end.line, line = loop->header.start.line;
    bool has_end_statement = source_is_fortran(file) && loop->form != LOOP_ARRAY;
    for (size_t i = outline_token_from(file->outline, loop->range.end.offset); i-- > 0;) {
        const Token *token = &file->outline->tokens.items[i];
        if (last && token->offset < last->range.end.offset && token->kind != TOKEN_COMMENT)
            return last_statement_line(last);
        if (token->kind == TOKEN_COMMENT || token->in_directive ||
            *token_text(file, i).bytes == '}')
            continue;
        line = source_position(file, token->offset).line;
        if (!has_end_statement || line < end_line)
            break;
    }
    return line;
}

const Construct *loop_holding(const SourceFile *file, unsigned first, unsigned last)
{
    const Construct *loop = loop_at(file, first);
    while (loop && !loop_holds_line(loop, last))
        loop = outer_loop(loop);
    return loop;
}

Fit range_fit(const SourceFile *file, unsigned first, unsigned last)
{
    const Construct *loop = loop_holding(file, first, last);
    if (loop && loop_starts_at(loop, first))
        return last >= last_statement_line(loop) ? FIT_WHOLE : FIT_START;
    if (loop)
        return FIT_WITHIN;
    const Construct *lambda =
        construct_enclosing(outline_construct_at(file->outline, first), CONSTRUCT_LAMBDA);
    return loop_at(file, first) || loop_at(file, last) ||
                   (lambda && construct_holds_line(lambda, last))
               ? FIT_ONE_END
               : FIT_NONE;
}
