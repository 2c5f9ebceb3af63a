// New local variables, which stand just before a loop.
#pragma once

#include "draft.h"

typedef struct {
    const char *name;
    const char *type;      // as a declaration writes it
    const char *value;     // that it starts with
    const char *condition; // without which `value` may not be worked out; or NULL
} Local;
typedef ARRAY(Local) Locals;

// Whether nothing in the file, and no other fix in the function, has this name.
bool name_is_free(Draft *draft, const char *name);
// Takes the name, or if it is not free the first of name2, name3 and so on that is.
const char *name_take(Draft *draft, const char *name);
// The array, field or variable that an expression is about: y for y[i], h for g->h; or NULL.
const char *name_in(const Node *node);
// The type of a local that holds the value of `node`, whose text is `text`. NULL if we cannot say.
const char *local_type(const Draft *draft, const Node *node, const char *text);
// Opens a scope around the loop, and declares the locals in it. False if that cannot be done.
bool locals_declare(Draft *draft, const Subject *subject, const Locals *locals, bool are_constant);
// `if (condition) statement`, or the statement alone, indented as the loop is.
const char *statement_line(const Draft *draft, const Subject *subject, const char *condition,
                           const char *statement);
