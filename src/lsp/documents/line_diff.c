// Pairs the lines of two texts by a patience diff. Lines that occur once on each side of a gap are
// paired first, and the pairs then grow over equal neighbours. Unlike a shortest diff, this keeps
// each of many equal `for` lines with its own body:
//
//     old: 0 for (i...)   1 a[i] = 0;   2 for (i...)   3 b[i] = 1;
//     new: 0 for (i...)   1 b[i] = 1;
//
// `b[i] = 1;` is unique, so old 3 pairs with new 1. Growing upwards then pairs old 2 with new 0.
#include "line_diff.h"

#include "ovannotate/base/table.h"

// Each round makes the gaps smaller, so that more lines are unique in them.
enum { ROUNDS = 4 };

// How often one line of code occurs on each side of a gap, and on which line it last did.
typedef struct Occurrences {
    size_t old_count, new_count;
    size_t old, new;
    const struct Occurrences *previous; // in the longest chain that ends here
} Occurrences;

bool line_has_word(const Buffer *buffer, size_t line)
{
    Bytes code = buffer_line_code(buffer, line);
    for (size_t i = 0; i < code.length; i++)
        if (is_identifier_byte(code.bytes[i]))
            return true;
    return false;
}

static void pair(LineMap *line_map, size_t old, size_t new)
{
    line_map->new_line[old] = new;
    line_map->old_line[new] = old;
}

static bool pair_if_equal(LineMap *line_map, size_t old, size_t new)
{
    if (!same_bytes(buffer_line_code(line_map->old, old), buffer_line_code(line_map->new, new)))
        return false;
    pair(line_map, old, new);
    return true;
}

// A table from the code of each old line with a word to its Occurrences in the gap.
static Table count_lines(Arena *arena, const LineMap *line_map, Gap gap)
{
    Table by_code = {0};
    for (size_t line = gap.old.start; line < gap.old.end; line++) {
        if (!line_has_word(line_map->old, line))
            continue;
        Bytes code = buffer_line_code(line_map->old, line);
        Occurrences *seen = TABLE_ENTRY(arena, &by_code, Occurrences, code.bytes, code.length);
        seen->old_count++;
        seen->old = line;
    }
    for (size_t line = gap.new.start; line < gap.new.end; line++) {
        Bytes code = buffer_line_code(line_map->new, line);
        Occurrences *seen = table_find(&by_code, code.bytes, code.length);
        if (seen) {
            seen->new_count++;
            seen->new = line;
        }
    }
    return by_code;
}

// Pairs the longest chain of unique lines that have the same order on both sides.
static void pair_unique_lines(Arena *arena, LineMap *line_map, Gap gap)
{
    Table by_code = count_lines(arena, line_map, gap);
    // chains[n] is the earliest end of a chain of n lines.
    const Occurrences **chains =
        ARENA_NEW_ARRAY(arena, const Occurrences *, gap.new.end - gap.new.start + 1);
    size_t longest = 0;
    for (size_t line = gap.new.start; line < gap.new.end; line++) {
        Bytes code = buffer_line_code(line_map->new, line);
        Occurrences *seen = table_find(&by_code, code.bytes, code.length);
        if (!seen || seen->old_count != 1 || seen->new_count != 1)
            continue;
        size_t low = 0, high = longest;
        while (low < high) {
            size_t middle = high - (high - low) / 2;
            if (chains[middle]->old < seen->old)
                low = middle;
            else
                high = middle - 1;
        }
        seen->previous = chains[low];
        chains[low + 1] = seen;
        longest += low == longest;
    }
    for (const Occurrences *seen = chains[longest]; seen; seen = seen->previous)
        pair(line_map, seen->old, seen->new);
}

static bool has_both_sides(Gap gap)
{
    return gap.old.start < gap.old.end && gap.new.start < gap.new.end;
}

// Pairs the equal lines at both ends of the gap. The lower end goes first, because a header belongs
// with the body below it.
static void pair_equal_ends(__attribute__((unused)) Arena *arena, LineMap *line_map, Gap gap)
{
    while (has_both_sides(gap) && pair_if_equal(line_map, gap.old.end - 1, gap.new.end - 1))
        gap.old.end--, gap.new.end--;
    while (has_both_sides(gap) && pair_if_equal(line_map, gap.old.start, gap.new.start))
        gap.old.start++, gap.new.start++;
}

Gap line_map_gap(const LineMap *line_map, size_t old_line)
{
    const size_t *new_line = line_map->new_line;
    size_t count = line_map->old->lines.count;
    Extent old = {old_line, old_line};
    while (old.start > 0 && new_line[old.start - 1] == NO_LINE)
        old.start--;
    while (old.end < count && new_line[old.end] == NO_LINE)
        old.end++;
    return (Gap){old,
                 {old.start > 0 ? new_line[old.start - 1] + 1 : 0,
                  old.end < count ? new_line[old.end] : line_map->new->lines.count}};
}

// Calls `fill` for each stretch of old lines that have no pair.
static void in_each_gap(Arena *arena, LineMap *line_map, void (*fill)(Arena *, LineMap *, Gap))
{
    for (size_t line = 0; line < line_map->old->lines.count; line++) {
        if (line_map->new_line[line] != NO_LINE)
            continue;
        Gap gap = line_map_gap(line_map, line);
        fill(arena, line_map, gap);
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

LineMap map_lines(Arena *arena, const Buffer *old, const Buffer *new, const size_t *known)
{
    LineMap line_map = {old, new, no_lines(arena, old->lines.count),
                        no_lines(arena, new->lines.count)};
    for (size_t line = 0; line < new->lines.count; line++)
        if (known[line] != NO_LINE)
            pair(&line_map, known[line], line);

    Arena *scratch = arena_create();
    for (int round = 0; round < ROUNDS; round++) {
        in_each_gap(scratch, &line_map, pair_unique_lines);
        in_each_gap(scratch, &line_map, pair_equal_ends);
    }
    arena_destroy(scratch);
    return line_map;
}
