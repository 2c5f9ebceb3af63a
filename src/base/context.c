// Records a run's warnings and its first error, and words them for the user.
#include "ovannotate/base/context.h"

#include "ovannotate/base/text.h"

#include <stdint.h>
#include <stdlib.h>

Context context_apart(const Context *context)
{
    return (Context){context->arena, context->jobs, .meanwhile = context->meanwhile};
}

double limit_from_environment(const char *variable, double otherwise)
{
    const char *text = getenv(variable);
    double limit = text ? strtod(text, NULL) : 0;
    return limit > 0 ? limit : otherwise;
}

static Problem make_problem(Arena *arena, const char *file, unsigned line, const char *format,
                            va_list arguments)
{
    return (Problem){file ? arena_strdup(arena, file) : NULL, line,
                     arena_vprintf(arena, format, arguments)};
}

bool context_fail(Context *context, const char *file, unsigned line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!context->error.cause)
        context->error = make_problem(context->arena, file, line, format, arguments);
    va_end(arguments);
    return false;
}

void context_warn(Context *context, const char *file, unsigned line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ARRAY_PUSH(context->arena, &context->warnings,
               make_problem(context->arena, file, line, format, arguments));
    va_end(arguments);
}

const char *problem_text(Arena *arena, const Problem *problem)
{
    Text text = {.arena = arena};
    if (problem->file && problem->line)
        text_addf(&text, "%s, line %u: ", problem->file, problem->line);
    else if (problem->file)
        text_addf(&text, "%s: ", problem->file);
    text_add(&text, problem->cause);
    return one_line(arena, text.bytes, text.length, SIZE_MAX);
}
