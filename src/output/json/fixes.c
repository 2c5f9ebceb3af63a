#include "fixes.h"

#include "ovannotate/output/escape.h"
#include "ovannotate/output/positions.h"
#include "text/fix_text.h"

json_object *fix_value(Arena *arena, const Fix *fix)
{
    if (!fix)
        return NULL;
    json_object *object = json_object_new_object();
    Strings assumed = assumption_names(arena, fix->assumes);
    json_set_string(object, "title", fix->title);
    json_set(object, "assumes", json_strings(&assumed));
    json_set(object, "flags", json_strings(&fix->flags));
    json_object *edits = json_set_array(object, "edits");
    ARRAY_EACH (edit, &fix->edits) {
        json_object *entry = json_push_object(edits);
        json_set_string(entry, "path", fix->file->path);
        json_set_integer(entry, "line", edit->range.start.line);
        json_set_integer(entry, "column", edit->range.start.column);
        json_set_integer(entry, "end_line", edit->range.end.line);
        json_set_integer(entry, "end_column", edit->range.end.column);
        json_set_string(entry, "text", edit->text);
    }
    return object;
}

// SARIF reads a single brace in a message as a placeholder.
void add_sarif_fix(Arena *arena, json_object *result, const char *path, const Fix *fix)
{
    json_object *object = json_push_object(json_set_array(result, "fixes"));
    Text words = {.arena = arena};
    for (const char *at = fix_words(arena, fix); *at; at++)
        text_addf(&words, "%c%.*s", *at, *at == '{' || *at == '}', at);
    json_set_string(json_set_object(object, "description"), "text", text_string(&words));
    json_object *change = json_push_object(json_set_array(object, "artifactChanges"));
    json_set_string(json_set_object(change, "artifactLocation"), "uri", path_to_uri(arena, path));
    json_object *replacements = json_set_array(change, "replacements");
    ARRAY_EACH (edit, &fix->edits) {
        json_object *replacement = json_push_object(replacements);
        json_object *region = json_set_object(replacement, "deletedRegion");
        json_set_integer(region, "startLine", edit->range.start.line);
        json_set_integer(region, "startColumn",
                         position_column(fix->file, edit->range.start, UNIT_UTF16));
        json_set_integer(region, "endLine", edit->range.end.line);
        json_set_integer(region, "endColumn",
                         position_column(fix->file, edit->range.end, UNIT_UTF16));
        json_set_string(json_set_object(replacement, "insertedContent"), "text", edit->text);
    }
}
