#include "follow.h"

#define NOWHERE SIZE_MAX

typedef struct {
    size_t head, tail; // how many characters two lines share at each end
} Likeness;

static Likeness likeness(Bytes a, Bytes b)
{
    size_t shorter = a.length < b.length ? a.length : b.length;
    Likeness shared = {0};
    while (shared.head < shorter && a.bytes[shared.head] == b.bytes[shared.head])
        shared.head++;
    while (shared.head + shared.tail < shorter &&
           a.bytes[a.length - 1 - shared.tail] == b.bytes[b.length - 1 - shared.tail])
        shared.tail++;
    return shared;
}

// The one among `lines` that has most pairs of neighbouring characters in common with `code`,
// provided that this is half of both. Such pairs outlast a renamed index or bound.
static size_t likest_line(const Buffer *buffer, Extent lines, Bytes code)
{
    bool has_pair[128][128] = {0}; // code is ASCII
    for (size_t i = 1; i < code.length; i++)
        has_pair[code.bytes[i - 1] & 127][code.bytes[i] & 127] = true;
    size_t best = NO_LINE;
    double best_share = 0;
    for (size_t line = lines.start; line < lines.end; line++) {
        Bytes other = buffer_line_code(buffer, line);
        size_t shared = 0;
        for (size_t i = 1; i < other.length && shared + 1 < code.length; i++)
            shared += has_pair[other.bytes[i - 1] & 127][other.bytes[i] & 127];
        double share = shared ? 2.0 * (double)shared / (double)(code.length + other.length - 2) : 0;
        if (share >= 0.5 && share > best_share) {
            best = line;
            best_share = share;
        }
    }
    return best;
}

// What became of a line that has no equal. The two must each be the other's likest, or a deleted
// loop would land on its edited neighbour.
static size_t edited_line(const Alignment *alignment, size_t old)
{
    Gap gap = alignment_gap(alignment, old);
    size_t new = likest_line(alignment->new, gap.new, buffer_line_code(alignment->old, old));
    if (new == NO_LINE)
        return NO_LINE;
    Bytes code = buffer_line_code(alignment->new, new);
    return likest_line(alignment->old, gap.old, code) == old ? new : NO_LINE;
}

// Code on one old line, carried to what that line became. An end in changed text moves outwards.
static Extent carry_code(const Alignment *alignment, Extent code, size_t new_line)
{
    Bytes old = buffer_line_code(alignment->old, buffer_code_line(alignment->old, code.start));
    Bytes new = buffer_line_code(alignment->new, new_line);
    Likeness shared = likeness(old, new);
    size_t old_start = (size_t)(old.bytes - alignment->old->code.bytes);
    size_t new_start = (size_t)(new.bytes - alignment->new->code.bytes);
    size_t start = code.start - old_start, end = code.end - old_start;
    size_t tail = old.length - shared.tail;
    start = start >= tail ? new.length - (old.length - start) : start < shared.head ? start : 0;
    end = end <= shared.head ? end : end > tail ? new.length - (old.length - end) : new.length;
    return (Extent){new_start + start, new_start + end};
}

static Bytes code_of(const Buffer *buffer, Extent code)
{
    return (Bytes){buffer->code.bytes + code.start, code.end - code.start};
}

// The construct's first line with a word after its header's, or NO_LINE.
static size_t second_line(const Buffer *old, Extent code)
{
    size_t last = buffer_code_line(old, code.end - 1);
    for (size_t line = buffer_code_line(old, code.start) + 1; line <= last; line++)
        if (line_has_word(old, line))
            return line;
    return NO_LINE;
}

// Finds a construct that was cut and pasted, or whose header was broken over other lines.
static size_t find_moved(const Alignment *alignment, Extent code)
{
    Extent text = buffer_code_extent(alignment->old, code);
    Move move;
    if (!text_pair_follow(alignment->texts, text.start, text.end, &move))
        return NOWHERE;
    // A site may start before its construct, at the call that holds a lambda.
    size_t lead = buffer_code_index(alignment->old, move.before) - code.start;
    size_t header = buffer_code_index(alignment->new, move.after);
    if (header < lead || header >= alignment->new->code.length)
        return NOWHERE;
    // A line that the diff has paired already belongs to another construct.
    size_t line = buffer_code_line(alignment->new, header - lead);
    return alignment->old_line[line] == NO_LINE ? header - lead : NOWHERE;
}

// The line that was typed over a header, when the lines around it are still there.
static size_t retyped_line(const Alignment *alignment, Extent code)
{
    size_t header = buffer_code_line(alignment->old, code.start);
    Gap gap = alignment_gap(alignment, header);
    bool one_for_one = gap.old.end - gap.old.start == 1 && gap.new.end - gap.new.start == 1;
    return one_for_one && second_line(alignment->old, code) != NO_LINE &&
                   line_has_word(alignment->new, gap.new.start)
               ? gap.new.start
               : NO_LINE;
}

static size_t find_start(const Alignment *alignment, Extent code)
{
    size_t old = buffer_code_line(alignment->old, code.start), new = alignment->new_line[old];
    if (new == NO_LINE) {
        size_t moved = find_moved(alignment, code);
        if (moved != NOWHERE)
            return moved;
        new = edited_line(alignment, old);
    }
    if (new == NO_LINE)
        new = retyped_line(alignment, code);
    if (new == NO_LINE)
        return NOWHERE;
    return carry_code(alignment, (Extent){code.start, code.start + 1}, new).start;
}

static Extent code_in(const Buffer *buffer, Extent text)
{
    return (Extent){buffer_code_index(buffer, text.start), buffer_code_index(buffer, text.end)};
}

Mark follow_construct(const Alignment *alignment, Extent construct)
{
    Mark mark = {MARK_GONE, code_in(alignment->old, construct), NOWHERE};
    if (mark.old_code.start < mark.old_code.end)
        mark.new_code = find_start(alignment, mark.old_code);
    if (mark.new_code != NOWHERE) {
        Extent rest = {mark.new_code, alignment->new->code.length};
        Bytes old = code_of(alignment->old, mark.old_code);
        bool intact = likeness(old, code_of(alignment->new, rest)).head == old.length;
        mark.state = intact ? MARK_INTACT : MARK_EDITED;
    }
    return mark;
}

static Extent part_code(const Alignment *alignment, const Mark *mark, Extent code)
{
    Extent header = {mark->new_code, alignment->new->code.length};
    if (code.start >= code.end)
        return header;
    Extent rest = {mark->old_code.start, mark->old_code.end};
    size_t unchanged =
        likeness(code_of(alignment->old, rest), code_of(alignment->new, header)).head;
    if (code.start >= rest.start && code.end <= rest.start + unchanged)
        return (Extent){header.start + (code.start - rest.start),
                        header.start + (code.end - rest.start)};

    size_t old = buffer_code_line(alignment->old, code.start), new = alignment->new_line[old];
    if (code.start == rest.start) {
        size_t end =
            carry_code(alignment, code, buffer_code_line(alignment->new, header.start)).end;
        return end > header.start ? (Extent){header.start, end} : header;
    }
    if (new == NO_LINE)
        new = edited_line(alignment, old);
    return new == NO_LINE ? header : carry_code(alignment, code, new);
}

Extent follow_part(const Alignment *alignment, const Mark *mark, Extent part)
{
    const Buffer *new = alignment->new;
    Extent code = part_code(alignment, mark, code_in(alignment->old, part));
    size_t line = buffer_code_line(new, code.start);
    size_t line_end = new->lines.items[line].code + buffer_line_code(new, line).length;
    return buffer_code_extent(new, (Extent){code.start, code.end < line_end ? code.end : line_end});
}
