// --format rdjson: reviewdog's diagnostics. Its columns count bytes, as ours do.
//
//     {"source": {"name": "ovannotate"}, "diagnostics": [{"message": "#1 function f: ...",
//      "location": {"path": "k.c", "range": {...}}, "severity": "WARNING", "code": {...}}]}
#include "annotations.h"

static void set_position(json_object *range, const char *key, Position position)
{
    json_object *object = json_set_object(range, key);
    json_set_integer(object, "line", position.line);
    json_set_integer(object, "column", position.column);
}

bool write_rdjson(const Output *output, Text *text)
{
    json_object *root = json_object_new_object();
    json_set_string(json_set_object(root, "source"), "name", "ovannotate");
    json_object *items = json_set_array(root, "diagnostics");
    Annotations annotations = review_annotations(output);
    ARRAY_EACH (annotation, &annotations) {
        const Diagnostic *diagnostic = &annotation->diagnostic;
        json_object *item = json_object_new_object();
        json_set_string(item, "message", diagnostic->message);
        json_object *location = json_set_object(item, "location");
        json_set_string(location, "path", annotation->path);
        json_object *range = json_set_object(location, "range");
        set_position(range, "start", diagnostic->range.start);
        set_position(range, "end", diagnostic->range.end);
        json_set_string(item, "severity", annotation_is_warning(annotation) ? "WARNING" : "INFO");
        json_set_string(json_set_object(item, "code"), "value", diagnostic->rule);
        json_object_array_add(items, json_freeze(item));
    }
    json_print(text, root);
    return true;
}
