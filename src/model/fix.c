#include "ovannotate/model/fix.h"

#include "ovannotate/base/text.h"

const char *fix_label(Arena *arena, const Fix *fix)
{
    Strings assumed = assumption_names(arena, fix->assumes), notes = {0};
    if (assumed.count)
        ARRAY_PUSH(arena, &notes,
                   arena_printf(arena, "assumes %s", join_strings(arena, &assumed, " and ")));
    if (fix->flags.count)
        ARRAY_PUSH(arena, &notes,
                   arena_printf(arena, "needs %s", join_strings(arena, &fix->flags, " ")));
    if (!notes.count)
        return fix->title;
    return arena_printf(arena, "%s (%s)", fix->title, join_strings(arena, &notes, "; "));
}

const char *edits_apply(Arena *arena, const char *bytes, uint32_t start, uint32_t end,
                        const Edits *edits)
{
    Text text = {.arena = arena};
    ARRAY_EACH (edit, edits) {
        if (edit->range.start.offset < start || edit->range.end.offset > end)
            continue;
        text_add_bytes(&text, bytes + start, edit->range.start.offset - start);
        text_add(&text, edit->text);
        start = edit->range.end.offset;
    }
    text_add_bytes(&text, bytes + start, end - start);
    return text_string(&text);
}

Edit fix_as_lines(Arena *arena, const Fix *fix)
{
    const SourceFile *file = fix->file;
    const char *bytes = file->content.bytes;
    Bytes first = source_line(file, fix->edits.items[0].range.start.line);
    Bytes last = source_line(file, fix->edits.items[fix->edits.count - 1].range.end.line);
    uint32_t start = (uint32_t)(first.bytes - bytes);
    uint32_t end = (uint32_t)(last.bytes + last.length - bytes);
    return (Edit){{source_position(file, start), source_position(file, end)},
                  edits_apply(arena, bytes, start, end, &fix->edits)};
}

// Two insertions at one place have no order, so they overlap too.
static bool overlap(Range a, Range b)
{
    return a.start.offset == b.start.offset ||
           (a.start.offset < b.end.offset && b.start.offset < a.end.offset);
}

static bool needs(const Fix *fix, Range range)
{
    ARRAY_EACH (edit, &fix->edits)
        if (overlap(edit->range, range))
            return true;
    return overlap(fix->reserved, range);
}

bool fixes_conflict(const Fix *a, const Fix *b)
{
    if (a->file != b->file)
        return false;
    ARRAY_EACH (edit, &b->edits)
        if (needs(a, edit->range))
            return true;
    return needs(a, b->reserved);
}

static int by_start(const void *a, const void *b)
{
    return COMPARE(((const Edit *)a)->range.start.offset, ((const Edit *)b)->range.start.offset);
}

void edits_sort(Edits *edits)
{
    ARRAY_SORT(edits, by_start);
}
