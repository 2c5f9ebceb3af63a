// A patience diff: lines that occur once on each side of a gap are paired first, and the pairs then
// grow over equal neighbours. Unlike a shortest diff, it keeps each of many equal `for` lines with
// its own body.
#include "line_diff.h"

#include "ovannotate/base/table.h"

// Each round makes the gaps smaller, so that more lines are unique in them.
enum { ROUNDS = 4 };

typedef struct Twin {
    size_t old_count, new_count;
    size_t old, new;
    const struct Twin *previous; // in the longest chain that ends here
} Twin;

bool line_has_word(const Buffer *buffer, size_t line)
{
    Bytes code = buffer_line_code(buffer, line);
    for (size_t i = 0; i < code.length; i++)
        if (is_identifier_byte(code.bytes[i]))
            return true;
    return false;
}

static void pair(Alignment *alignment, size_t old, size_t new)
{
    alignment->new_line[old] = new;
    alignment->old_line[new] = old;
}

static bool pair_if_equal(Alignment *alignment, size_t old, size_t new)
{
    if (!same_bytes(buffer_line_code(alignment->old, old), buffer_line_code(alignment->new, new)))
        return false;
    pair(alignment, old, new);
    return true;
}

static Table count_lines(Arena *arena, const Alignment *alignment, Gap gap)
{
    Table twins = {0};
    for (size_t line = gap.old.start; line < gap.old.end; line++) {
        if (!line_has_word(alignment->old, line))
            continue;
        Bytes code = buffer_line_code(alignment->old, line);
        void **slot = table_slot(arena, &twins, code.bytes, code.length);
        Twin *twin = *slot ? *slot : ARENA_NEW(arena, Twin);
        twin->old_count++;
        twin->old = line;
        *slot = twin;
    }
    for (size_t line = gap.new.start; line < gap.new.end; line++) {
        Bytes code = buffer_line_code(alignment->new, line);
        Twin *twin = table_find(&twins, code.bytes, code.length);
        if (twin) {
            twin->new_count++;
            twin->new = line;
        }
    }
    return twins;
}

// Pairs the longest chain of unique lines that have the same order on both sides.
static void pair_unique_lines(Arena *arena, Alignment *alignment, Gap gap)
{
    Table twins = count_lines(arena, alignment, gap);
    // chains[n] is the earliest end of a chain of n lines.
    const Twin **chains = ARENA_NEW_ARRAY(arena, const Twin *, gap.new.end - gap.new.start + 1);
    size_t longest = 0;
    for (size_t line = gap.new.start; line < gap.new.end; line++) {
        Bytes code = buffer_line_code(alignment->new, line);
        Twin *twin = table_find(&twins, code.bytes, code.length);
        if (!twin || twin->old_count != 1 || twin->new_count != 1)
            continue;
        size_t low = 0, high = longest;
        while (low < high) {
            size_t middle = high - (high - low) / 2;
            if (chains[middle]->old < twin->old)
                low = middle;
            else
                high = middle - 1;
        }
        twin->previous = chains[low];
        chains[low + 1] = twin;
        longest += low == longest;
    }
    for (const Twin *twin = chains[longest]; twin; twin = twin->previous)
        pair(alignment, twin->old, twin->new);
}

static bool has_both_sides(Gap gap)
{
    return gap.old.start < gap.old.end && gap.new.start < gap.new.end;
}

// Upwards first, because a header belongs to what follows it.
static void pair_equal_ends(__attribute__((unused)) Arena *arena, Alignment *alignment, Gap gap)
{
    while (has_both_sides(gap) && pair_if_equal(alignment, gap.old.end - 1, gap.new.end - 1))
        gap.old.end--, gap.new.end--;
    while (has_both_sides(gap) && pair_if_equal(alignment, gap.old.start, gap.new.start))
        gap.old.start++, gap.new.start++;
}

Gap alignment_gap(const Alignment *alignment, size_t old_line)
{
    const size_t *new_line = alignment->new_line;
    size_t count = alignment->old->lines.count;
    Extent old = {old_line, old_line};
    while (old.start > 0 && new_line[old.start - 1] == NO_LINE)
        old.start--;
    while (old.end < count && new_line[old.end] == NO_LINE)
        old.end++;
    return (Gap){old,
                 {old.start > 0 ? new_line[old.start - 1] + 1 : 0,
                  old.end < count ? new_line[old.end] : alignment->new->lines.count}};
}

static void in_each_gap(Arena *arena, Alignment *alignment, void (*fill)(Arena *, Alignment *, Gap))
{
    for (size_t line = 0; line < alignment->old->lines.count; line++) {
        if (alignment->new_line[line] != NO_LINE)
            continue;
        Gap gap = alignment_gap(alignment, line);
        fill(arena, alignment, gap);
        line = gap.old.end;
    }
}

static size_t *no_lines(Arena *arena, size_t count)
{
    size_t *lines = ARENA_NEW_ARRAY(arena, size_t, count);
    for (size_t i = 0; i < count; i++)
        lines[i] = NO_LINE;
    return lines;
}

Alignment align_lines(Arena *arena, const Buffer *old, const Buffer *new, const size_t *known)
{
    Alignment alignment = {old, new, no_lines(arena, old->lines.count),
                           no_lines(arena, new->lines.count)};
    for (size_t line = 0; line < new->lines.count; line++)
        if (known[line] != NO_LINE)
            pair(&alignment, known[line], line);

    Arena *scratch = arena_create();
    for (int round = 0; round < ROUNDS; round++) {
        in_each_gap(scratch, &alignment, pair_unique_lines);
        in_each_gap(scratch, &alignment, pair_equal_ends);
    }
    arena_destroy(scratch);
    return alignment;
}
