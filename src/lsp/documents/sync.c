// Applies didOpen, didChange and didClose to the documents.
#include "sync.h"

bool member_cursor(json_object *root, const char *pointer, Cursor *cursor)
{
    json_object *position = member(root, pointer, json_type_object);
    json_object *line = member(position, "/line", json_type_int);
    json_object *character = member(position, "/character", json_type_int);
    if (!line || !character || json_object_get_int(line) < 0 || json_object_get_int(character) < 0)
        return false;
    *cursor = (Cursor){(size_t)json_object_get_int(line), (size_t)json_object_get_int(character)};
    return true;
}

static bool member_text(json_object *root, const char *pointer, Bytes *text)
{
    json_object *string = member(root, pointer, json_type_string);
    *text = (Bytes){json_object_get_string(string), (size_t)json_object_get_string_len(string)};
    return string;
}

static const char *named_uri(json_object *params)
{
    return member_string(params, "/textDocument/uri");
}

static int64_t named_version(json_object *params)
{
    return json_object_get_int64(member(params, "/textDocument/version", json_type_int));
}

Document *named_document(Arena *scratch, const Workspace *workspace, json_object *params)
{
    const char *path = uri_to_path(scratch, named_uri(params));
    return path ? workspace_find(scratch, workspace, path) : NULL;
}

// The open document with exactly this URI. If a file was opened under two names, only the later
// name finds it.
static Document *open_document(const Workspace *workspace, json_object *params)
{
    ARRAY_EACH (document, &workspace->documents)
        if ((*document)->open && same_string((*document)->uri, named_uri(params)))
            return *document;
    return NULL;
}

void sync_open(Arena *scratch, Workspace *workspace, json_object *params)
{
    const char *uri = named_uri(params), *path = uri_to_path(scratch, uri);
    Bytes text;
    if (!path || !member_text(params, "/textDocument/text", &text))
        return;
    Document *document = workspace_document(scratch, workspace, path);
    if (!same_string(uri, document->uri)) {
        document->former_uri = document->published ? document->uri : document->former_uri;
        document->published = false;
        document->uri = arena_strdup(document->arena, uri);
    }
    document->open = document->changed = true;
    document->version = named_version(params);
    document_set_text(document, text);
}

static void apply_change(Document *document, json_object *change, ColumnUnit columns)
{
    Bytes text;
    Cursor start, end;
    if (!member_text(change, "/text", &text))
        return;
    if (!member(change, "/range", json_type_object)) {
        document_set_text(document, text);
    } else if (member_cursor(change, "/range/start", &start) &&
               member_cursor(change, "/range/end", &end)) {
        Extent replaced = {buffer_offset(&document->text, start, columns),
                           buffer_offset(&document->text, end, columns)};
        if (replaced.start <= replaced.end)
            document_edit(document, replaced, text);
    }
}

void sync_change(Workspace *workspace, json_object *params)
{
    Document *document = open_document(workspace, params);
    if (!document)
        return;
    json_object *changes;
    for (size_t i = 0, count = member_array(params, "/contentChanges", &changes); i < count; i++)
        apply_change(document, json_object_array_get_idx(changes, i), workspace->columns);
    document->version = named_version(params);
    document->changed = true;
}

void sync_close(Workspace *workspace, json_object *params)
{
    Document *document = open_document(workspace, params);
    if (!document)
        return;
    document->open = false;
    document->changed = true;
    document_read(document);
}
