// Quotes the user's own expressions in hints.
#include "checks.h"

const char *quote_range(const Subject *subject, uint32_t start, uint32_t end)
{
    return source_quote(subject->arena, subject->hot->loop->file, start, end);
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
