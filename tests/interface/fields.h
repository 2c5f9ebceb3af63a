// Checks JSON against a list of fields, which has a line for each:
//
//     site.line      integer
//     site.parent    integer   nullable
//     site.rows      [row]
//     row.module     string    optional
//
// A type is string, integer, number, boolean, array or the name of another object of the list. [T]
// is an array of T. {T} is an object with any keys, whose values are T or null. A field that the
// list does not have is an addition, and passes.
#pragma once

#include "support.h"

typedef struct {
    const char *object, *name, *type;
    bool optional, nullable;
    bool seen; // with a value of its type, and for a container with an item
} Field;
typedef ARRAY(Field) Fields;

// Reads the list of that name in data/.
Fields fields_read(const char *name);
// Fails the test unless the value has that type, and so on for all that it holds.
void fields_check(Fields *fields, json_object *value, const char *type);
// Fails the test if no checked value had some field: its removal would otherwise go unnoticed.
void fields_require_all_seen(const Fields *fields);
