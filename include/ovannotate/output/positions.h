// Positions in the source, as editors and review services want them.
#pragma once

#include "ovannotate/model/hotspots.h"

// The position's column from 1, counted in bytes, UTF-16 code units or screen cells.
unsigned position_column(const SourceFile *file, Position position, ColumnUnit unit);
// The part of the range that is on its first line. An empty range grows to the end of that line.
Range range_first_line(const SourceFile *file, Range range);
