// Questions about OpenMP directives.
#include "ovannotate/source/queries/directives.h"

#include "ovannotate/source/queries/contents.h"
#include "ovannotate/source/queries/loops.h"

bool is_task_directive(const Construct *construct)
{
    return construct->kind == CONSTRUCT_DIRECTIVE &&
           (directive_has_word(construct, "task") || directive_has_word(construct, "taskloop"));
}

bool is_worksharing_loop_directive(const Construct *construct)
{
    return bound_loop(construct) &&
           (directive_has_word(construct, "for") || directive_has_word(construct, "do"));
}

const Construct *outlined_around(const Construct *construct)
{
    for (; construct && construct->kind != CONSTRUCT_FUNCTION; construct = construct->parent)
        if (directive_is_outlined(construct))
            return construct;
    return NULL;
}

unsigned outlined_depth(const Construct *directive)
{
    const Construct *outer = outlined_around(directive->parent);
    return outer ? 1 + outlined_depth(outer) : 0;
}

Constructs outlined_within(Arena *arena, const Construct *scope)
{
    Constructs directives = constructs_within(arena, scope, CONSTRUCT_DIRECTIVE);
    ARRAY_KEEP(directive, &directives, directive_is_outlined(*directive));
    return directives;
}

Constructs outlined_in_lambdas(Arena *arena, const Construct *scope)
{
    Constructs lambdas = constructs_within(arena, scope, CONSTRUCT_LAMBDA), all = {0};
    ARRAY_EACH (lambda, &lambdas) {
        Constructs directives = outlined_within(arena, *lambda);
        ARRAY_EACH (directive, &directives)
            ARRAY_PUSH(arena, &all, *directive);
    }
    return all;
}

Constructs outlined_in_file(Arena *arena, const SourceFile *file)
{
    Constructs directives = {0};
    ARRAY_EACH (construct, &file->outline->constructs)
        if (directive_is_outlined(*construct))
            ARRAY_PUSH(arena, &directives, *construct);
    return directives;
}

bool holds_outlined_directive(const Construct *scope)
{
    ARRAY_EACH (child, &scope->children)
        if (directive_is_outlined(*child) ||
            ((*child)->kind != CONSTRUCT_FUNCTION && holds_outlined_directive(*child)))
            return true;
    return false;
}
