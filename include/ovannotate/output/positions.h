// Positions in the source, as editors and review services want them.
#pragma once

#include "ovannotate/model/hotspots.h"

// The position's column from 1, counted in bytes, UTF-16 code units or screen cells.
unsigned position_column(const SourceFile *file, Position position, ColumnUnit unit);
// The part of the range that is on its first line. An empty range grows to the end of that line.
Range range_first_line(const SourceFile *file, Range range);

// Where a message about the site goes: on its header, or with --diff on its changed line, because
// review services show nothing outside the diff. The range is on one line.
Range site_anchor(const Site *site);
// The same for one of its hints: from the expression at fault, if there is one inside the diff.
Range hint_anchor(const Site *site, const Hint *hint);
