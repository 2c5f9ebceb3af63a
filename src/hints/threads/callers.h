#pragma once

#include "rules.h"

// "the loop at line 9, which calls it", or NULL when the site's file has no such loop.
const char *calling_loop_text(const Review *review, const Site *site);
// "the callers, which choose k", where the parsed loop covers one row of a grid. Else NULL.
const char *calling_rows_text(const Review *review, const Construct *loop);
