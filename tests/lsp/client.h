// A client for one `ovannotate lsp` at a time. JSON is written with ' for ".
#pragma once

#include "project.h"
#include "support.h"

// Starts the server in the current folder. It is ended with the test, if it still runs.
void server_spawn(const char *const *arguments);
// The same, then the handshake, with the current folder as the workspace. `params` has more
// members for `initialize`, or is empty. Returns the result.
json_object *server_start(const char *const *arguments, const char *params);
#define NO_ARGUMENTS ((const char *const[]){NULL})
// Closes the server's input, and returns its exit status.
int server_wait(void);
// Shuts it down, and requires status 0, which a sanitizer's finding would spoil.
void server_stop(void);
long server_resident_kilobytes(void);

void send_bytes(const char *bytes);
// Frames the text as it is.
void send_message(const char *body);
PRINTF_LIKE(2) void notify(const char *method, const char *params, ...);
// Returns the whole response.
PRINTF_LIKE(2) json_object *request(const char *method, const char *params, ...);
json_object *receive(void);
// Receives until that method comes, and returns its message.
json_object *await(const char *method);
// The last message of that method since the last call, or NULL, once the server has caught up.
json_object *take_last(const char *method);

// Of a path from the current folder. Links are not resolved.
const char *uri_of(const char *path);
void open_document(const char *path, const char *text);
void close_document(const char *path);
void change_whole(const char *path, const char *text);
void change_part(const char *path, int line, int character, int end_line, int end_character,
                 const char *text);

// What the client shows for the file once the server has caught up: a line such as
// "3:0-3:24 hotspot #1 parallel region..." for each diagnostic.
const char *diagnostics(const char *path);
// Waits, without sending anything, until those lines hold the text.
void await_diagnostics(const char *path, const char *text);
// A line such as "3:24 #1 8.00 s, 80.0%" for each.
const char *inlay_hints(const char *path);
// The text, or NULL.
const char *hover(const char *path, int line, int character);
