// The notifications that keep documents in step with the editor. Malformed ones are ignored.
#pragma once

#include "workspace.h"

void sync_open(Arena *scratch, Workspace *workspace, json_object *params);
void sync_change(Workspace *workspace, json_object *params);
void sync_close(Workspace *workspace, json_object *params);

// The document that the parameters name, however its URI is spelled, or NULL.
Document *named_document(Arena *scratch, const Workspace *workspace, json_object *params);
// False unless the pointer leads to a position.
bool member_cursor(json_object *root, const char *pointer, Cursor *cursor);
