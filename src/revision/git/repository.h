// Which repository a path belongs to.
#pragma once

#include "ovannotate/base/arena.h"

// What follows `folder` in `path`, or NULL when it lies elsewhere. Both are absolute.
const char *path_below(const char *folder, const char *path);
// The nearest folder with a .git, starting with this absolute one; NULL when there is none.
const char *enclosing_repository(Arena *arena, const char *folder);
