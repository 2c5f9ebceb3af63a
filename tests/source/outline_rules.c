#include "outline_rules.h"

#include <string.h>

static bool within(Range inner, Range outer)
{
    return outer.start.offset <= inner.start.offset && inner.start.offset <= inner.end.offset &&
           inner.end.offset <= outer.end.offset;
}

static bool is_true_position(const SourceFile *file, Position position)
{
    return position.offset <= file->content.length && position.line >= 1 &&
           position.line <= file->line_starts.count &&
           file->line_starts.items[position.line - 1] + position.column - 1 == position.offset;
}

static const char *construct_fault(Arena *scratch, const Construct *construct)
{
    const SourceFile *file = construct->file;
    if (!is_true_position(file, construct->range.start) ||
        !is_true_position(file, construct->range.end) ||
        !is_true_position(file, construct->header.start))
        return "a position does not fit its offset";
    if (!within(construct->header, construct->range))
        return "the header is outside the range";
    const Construct *parent = construct->parent;
    if (parent && (parent->index >= construct->index || !within(construct->range, parent->range)))
        return "it is outside its parent";
    ARRAY_EACH (child, &construct->children)
        if ((*child)->parent != construct || !construct_holds(construct, *child))
            return "a child has another parent";
    if (construct->earlier_header && (construct->earlier_header->index >= construct->index ||
                                      !construct->earlier_header->branch))
        return "its earlier header is in no earlier arm";
    if (construct->kind == CONSTRUCT_FUNCTION &&
        (!construct->name || !construct->scope || !construct_qualified_name(scratch, construct)))
        return "a function has no name";
    if (construct->kind == CONSTRUCT_DIRECTIVE &&
        (!*construct->directive || strpbrk(construct->clauses, "\r\n")))
        return "a directive has no words, or several lines";
    for (size_t i = 1; i < construct->calls.count; i++)
        if (construct->calls.items[i].range.start.offset <
            construct->calls.items[i - 1].range.start.offset)
            return "its calls are out of order";
    const Construct *found = outline_construct_at(file->outline, construct->header.start.line);
    if (found && !construct_holds_line(found, construct->header.start.line))
        return "its line leads to a construct that does not hold the line";
    return NULL;
}

const char *outline_fault(Arena *scratch, const SourceFile *file)
{
    const Outline *outline = file->outline;
    uint32_t reached = 0;
    ARRAY_EACH (token, &outline->tokens) {
        if (token->offset < reached || !token->length ||
            token->offset + token->length > file->content.length)
            return arena_printf(scratch, "the token at byte %u is out of place", token->offset);
        reached = token->offset + token->length;
    }
    for (size_t i = 0; i < outline->constructs.count; i++) {
        const Construct *construct = outline->constructs.items[i];
        const char *fault = construct_fault(scratch, construct);
        if (construct->index != i ||
            (i &&
             construct->range.start.offset < outline->constructs.items[i - 1]->range.start.offset))
            fault = "it is out of order";
        if (fault)
            return arena_printf(scratch, "line %u: %s", construct->header.start.line, fault);
    }
    return NULL;
}

SourceFile *add_file_in_memory(Context *run, Tree *tree, const char *path, const char *bytes,
                               size_t length)
{
    SourceFile *file = tree_add(run, tree, ".", path);
    file->content = (Bytes){arena_strndup(run->arena, bytes, length), length};
    return file;
}
