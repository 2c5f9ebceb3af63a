// A macro that stands for a type, as in `#define REAL double`. The parser only sees double, but
// another build may set the macro otherwise, so a new local has to use it too.
#pragma once

#include "draft.h"

// The macro that the declaration of `value`'s variable or array writes for its type, or NULL.
const char *type_macro_of(const Draft *draft, const Node *value);
