// Finds each definition's construct, at the line where the debug information declares it.
//
// Unless the file is known to be what was compiled, that needs a check: the sampled lines and
// columns must still point at tokens of the construct. If they do not, they may fit a construct of
// the same name that has moved. Failing that, the function keeps its time and its loops get none.
#include "sampling.h"

#include "ovannotate/source/queries/directives.h"
#include "ovannotate/source/queries/lines.h"
#include "ovannotate/source/queries/loops.h"

#include <string.h>
#include <strings.h>

// Compilers put a few instructions at odd places.
enum { MOST_MISFITS_PERCENT = 10 };

// The byte that a line and column point at; false where there is none.
static bool offset_of(const SourceFile *file, long line, unsigned column, uint32_t *offset)
{
    if (line < 1 || !column || column > source_line(file, (unsigned)line).length)
        return false;
    *offset = file->line_starts.items[line - 1] + column - 1;
    return true;
}

// Columns tell apart the constructs on one line. Fortran's point at a statement's end, and are of
// no use for that.
static const Construct *construct_at(const SourceFile *file, long line, unsigned column)
{
    uint32_t offset;
    const Construct *last = line > 0 ? outline_construct_at(file->outline, (unsigned)line) : NULL;
    if (!last || source_is_fortran(file) || !offset_of(file, line, column, &offset))
        return last;
    const Construct *inner = last;
    while (inner->index && inner->range.start.offset > offset)
        inner = file->outline->constructs.items[inner->index - 1];
    while (inner && !(inner->range.start.offset <= offset && offset < inner->range.end.offset &&
                      construct_holds_line(inner, (unsigned)line)))
        inner = inner->parent;
    return inner ? inner : last;
}

static bool is_of_kind(const Construct *construct, DefinitionKind kind)
{
    if (kind == DEFINED_REGION)
        return directive_is_outlined(construct);
    if (construct->kind == CONSTRUCT_LAMBDA)
        return kind == DEFINED_LAMBDA;
    return construct->kind == CONSTRUCT_FUNCTION &&
           (kind == DEFINED_FUNCTION || same_string(construct->name, "operator()"));
}

static bool has_name(const Construct *construct, const Definition *definition)
{
    const Construct *function = construct_enclosing(construct, CONSTRUCT_FUNCTION);
    const char *name = definition->name;
    if (!name || definition->kind == DEFINED_LAMBDA || !function)
        return true;
    return strcasecmp(function->name, name) == 0 ||
           (function->is_program && strncasecmp(name, "main", strlen("main")) == 0) ||
           (starts_with(name, "operator") &&
            (definition->kind == DEFINED_REGION || starts_with(function->name, "operator")));
}

// The construct of the definition's kind that holds the line. Of several on the line, the one that
// holds a sampled point.
static const Construct *owner_at(const Definition *definition, const SourceFile *file,
                                 const SourcePoint *point)
{
    const Construct *construct = construct_at(file, point->line, point->column);
    ARRAY_EACH (sampled, &definition->points) {
        if (!point->column && sampled->line == point->line && definition->kind != DEFINED_REGION &&
            same_string(sampled->path, point->path)) {
            const Construct *inner = construct_at(file, sampled->line, sampled->column);
            construct = inner && is_of_kind(inner, definition->kind) ? inner : construct;
        }
    }
    while (construct && !is_of_kind(construct, definition->kind))
        construct = construct->parent;
    return construct;
}

static bool point_fits(const Construct *construct, long line, unsigned column)
{
    const SourceFile *file = construct->file;
    uint32_t offset;
    if (!line_has_code(file, line) || !construct_holds_line(construct, (unsigned)line))
        return false;
    if (!column || !offset_of(file, line, column, &offset))
        return !column;
    size_t token = outline_token_from(file->outline, offset);
    return source_is_fortran(file) || (token < file->outline->tokens.count &&
                                       file->outline->tokens.items[token].offset == offset);
}

static bool points_fit(const Definition *definition, const Construct *construct, long shift)
{
    size_t count = 0, misfits = 0;
    ARRAY_EACH (point, &definition->points) {
        if (same_string(point->path, definition->source->path)) {
            count++;
            misfits += !point_fits(construct, point->line + shift, point->column);
        }
    }
    return 100 * misfits <= MOST_MISFITS_PERCENT * count;
}

static long shift_to(const Definition *definition, const Construct *construct)
{
    return (long)construct->header.start.line - (long)definition->declared.line;
}

// All that the definition may be by its kind and name.
static Constructs namesakes_of(Arena *arena, const Definition *definition)
{
    Constructs found = {0};
    ARRAY_EACH (construct, &definition->source->lines->outline->constructs)
        if (is_of_kind(*construct, definition->kind) && has_name(*construct, definition))
            ARRAY_PUSH(arena, &found, *construct);
    return found;
}

static void find_after_edit(Arena *arena, Definition *definition)
{
    Constructs namesakes = namesakes_of(arena, definition), fitting = {0};
    ARRAY_EACH (construct, &namesakes)
        if (points_fit(definition, *construct, shift_to(definition, *construct)))
            ARRAY_PUSH(arena, &fitting, *construct);
    bool is_named = definition->name && definition->kind != DEFINED_LAMBDA;
    definition->changed = fitting.count != 1;
    if (fitting.count == 1) {
        definition->construct = fitting.items[0];
        definition->shift = shift_to(definition, definition->construct);
        definition->doubt = "it has moved since the build";
    } else if (namesakes.count == 1 && is_named) {
        definition->construct = namesakes.items[0];
        definition->doubt = "it has changed since the build, so its loops have no times";
    }
}

// For a definition that is declared nowhere, or in a header that has only its directive.
static const Construct *owner_by_points(Sampling *sampling, Definition *definition)
{
    ARRAY_EACH (point, &definition->points) {
        Source *source = source_of(sampling, definition->program, point->path);
        const Construct *owner = source->lines ? owner_at(definition, source->lines, point) : NULL;
        if (construct_enclosing(owner, CONSTRUCT_FUNCTION) && has_name(owner, definition)) {
            definition->source = source;
            return owner;
        }
    }
    return NULL;
}

static void find_definition(Sampling *sampling, Definition *definition)
{
    if (definition->declared.path)
        definition->source = source_of(sampling, definition->program, definition->declared.path);
    const Source *source = definition->source;
    const Construct *found =
        source && source->lines ? owner_at(definition, source->lines, &definition->declared) : NULL;
    if (!source || (definition->kind == DEFINED_REGION &&
                    !(source->lines && function_at(source->lines, definition->declared.line))))
        found = owner_by_points(sampling, definition);
    source = definition->source;
    if (!source || !source->lines)
        return;
    // A macro may give a function another name than the source shows.
    if (found && !has_name(found, definition) && namesakes_of(sampling->arena, definition).count)
        found = NULL;
    if (found && (source->is_built_text ||
                  (has_name(found, definition) && points_fit(definition, found, 0))))
        definition->construct = found;
    else if (!source->is_built_text)
        find_after_edit(sampling->arena, definition);
    definition->doubt = definition->doubt ? definition->doubt : source->doubt;
}

void find_definitions_in_sources(Sampling *sampling)
{
    ARRAY_EACH (definition, &sampling->definitions)
        find_definition(sampling, *definition);
}

// Compilers give a loop's instructions the line of its directive. But the line of a region within
// the definition is only that of the code that starts the region.
static const Construct *with_bound_loop(const Construct *construct, const Construct *owner)
{
    bool starts_region = construct != owner && directive_is_outlined(construct);
    return !starts_region && bound_loop(construct) ? bound_loop(construct) : construct;
}

// A loop of a file that is included into the function.
static const Construct *included_construct(Sampling *sampling, const Definition *definition,
                                           const SourcePoint *point)
{
    const Source *source = source_of(sampling, definition->program, point->path);
    const Construct *construct = source->lines && !source->edits
                                     ? construct_at(source->lines, point->line, point->column)
                                     : NULL;
    return construct && !construct_enclosing(construct, CONSTRUCT_FUNCTION) ? construct : NULL;
}

const Construct *construct_at_point(Sampling *sampling, const Definition *definition,
                                    const SourcePoint *point)
{
    const Construct *owner = definition->construct;
    if (!owner || definition->changed || !point->path)
        return NULL;
    if (!same_string(point->path, definition->source->path))
        return included_construct(sampling, definition, point);
    const Construct *inner =
        construct_at(owner->file, point->line + definition->shift, point->column);
    if (!construct_holds(owner, inner))
        return NULL;
    // What lies in a lambda's text, and is this definition's code, only makes the lambda.
    for (const Construct *outer = inner; outer && outer != owner && construct_holds(owner, outer);
         outer = outer->parent)
        if (outer->kind == CONSTRUCT_LAMBDA)
            inner = outer->parent;
    return inner ? with_bound_loop(inner, owner) : NULL;
}
