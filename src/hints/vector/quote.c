// Quotes the user's own expressions in hints.
#include "checks.h"

enum { LONGEST_QUOTE = 60 };

const char *quote_range(const Subject *subject, uint32_t start, uint32_t end)
{
    Bytes text = subject->hot->loop->file->content;
    if (start > end || end > text.length)
        return "";
    // An expression that ends in a macro's argument lacks the macro's parenthesis.
    int depth = 0;
    uint32_t at = start;
    for (; at < end || (depth > 0 && at < text.length); at++)
        depth += (text.bytes[at] == '(') - (text.bytes[at] == ')');
    return one_line(subject->arena, text.bytes + start, at - start, LONGEST_QUOTE);
}

const char *quote(const Subject *subject, const Node *node)
{
    return quote_range(subject, node->start, node->end);
}

Position position_of(const Subject *subject, const Node *node)
{
    const Construct *loop = subject->hot->loop;
    bool inside = node->start >= loop->range.start.offset && node->start < loop->range.end.offset;
    return inside ? source_position(loop->file, node->start) : (Position){0};
}
