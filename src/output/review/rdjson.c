// --format rdjson: reviewdog's diagnostics. Its columns count bytes, as ours do.
//
//     {"source": {"name": "ovannotate"}, "diagnostics": [{"message": "#1 function f: ...",
//      "location": {"path": "k.c", "range": {...}}, "severity": "WARNING", "code": {...}}]}
#include "annotations.h"
#include "text/fix_text.h"

#include <string.h>

static void set_position(json_object *range, const char *key, Position position)
{
    json_object *object = json_set_object(range, key);
    json_set_integer(object, "line", position.line);
    json_set_integer(object, "column", position.column);
}

static void set_range(json_object *object, Range range)
{
    json_object *value = json_set_object(object, "range");
    set_position(value, "start", range.start);
    set_position(value, "end", range.end);
}

// A reviewer takes each suggestion by itself, so all of a fix's edits must be one. It has no title,
// so the message says what it assumes. Lines that are not UTF-8 would be spoilt, and get none.
static void add_message(Arena *arena, json_object *item, const Diagnostic *diagnostic)
{
    const Fix *fix = diagnostic->hint ? diagnostic->hint->fix : NULL;
    Edit whole = fix ? fix_as_lines(arena, fix) : (Edit){0};
    if (!fix || !same_string(whole.text, valid_utf8(arena, whole.text, strlen(whole.text)))) {
        json_set_string(item, "message", diagnostic->message);
        return;
    }
    json_set_string(
        item, "message",
        arena_printf(arena, "%s. Suggestion: %s", diagnostic->message, fix_words(arena, fix)));
    json_object *suggestion = json_push_object(json_set_array(item, "suggestions"));
    set_range(suggestion, whole.range);
    json_set_string(suggestion, "text", whole.text);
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
        add_message(output->context->arena, item, diagnostic);
        json_object *location = json_set_object(item, "location");
        json_set_string(location, "path", annotation->path);
        set_range(location, diagnostic->range);
        json_set_string(item, "severity", annotation_is_warning(annotation) ? "WARNING" : "INFO");
        json_set_string(json_set_object(item, "code"), "value", diagnostic->rule);
        json_object_array_add(items, json_freeze(item));
    }
    json_print(text, root);
    return true;
}
