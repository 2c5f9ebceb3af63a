// Which repository a path belongs to.
#pragma once

#include "ovannotate/base/arena.h"

// What follows `folder` in `path`, or NULL when it lies elsewhere. Both are absolute.
const char *path_below(const char *folder, const char *path);
