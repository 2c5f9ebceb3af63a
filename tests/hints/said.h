#pragma once

#include "analysis.h"

// The first hint of that rule, or NULL.
const Hint *hint_of(const Hints *hints, const char *rule);
// The hint on the site of a row; the test fails when it is missing.
const Hint *row_hint(const Hotspots *hotspots, size_t row, const char *rule);
bool row_has_hint(const Hotspots *hotspots, size_t row, const char *rule);
// A whole-run finding; the test fails when it is missing.
const Hint *run_hint(const Hotspots *hotspots, const char *rule);
