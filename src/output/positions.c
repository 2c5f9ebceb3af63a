// Converts the positions of the model, which count bytes, for editors and services.
#include "ovannotate/output/positions.h"

unsigned position_column(const SourceFile *file, Position position, ColumnUnit unit)
{
    Bytes line = source_line(file, position.line);
    size_t before = position.column ? position.column - 1 : 0;
    return 1 + (unsigned)text_width(line.bytes, before < line.length ? before : line.length, unit);
}

Range range_first_line(const SourceFile *file, Range range)
{
    if (range.end.line == range.start.line && range.end.column > range.start.column)
        return range;
    uint32_t past = (uint32_t)source_line(file, range.start.line).length + 1;
    uint32_t length = past > range.start.column ? past - range.start.column : 0;
    range.end = range.start;
    range.end.offset += length;
    range.end.column += length;
    return range;
}

Range site_anchor(const Site *site)
{
    return range_first_line(site->file, site->changed.start.line ? site->changed : site->header);
}

Range hint_anchor(const Site *site, const Hint *hint)
{
    if (!hint->at.line || hint->outside_diff)
        return site_anchor(site);
    return range_first_line(site->file, (Range){hint->at, hint->at});
}
