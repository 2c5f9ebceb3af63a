// The annotated copy of one source file.
#pragma once

#include "ovannotate/model/hotspots.h"

// `sites` are the shown sites of one file, in rank order. There is at least one.
Bytes annotate_file(Arena *arena, const Hotspots *hotspots, const Sites *sites);
