// JSON-RPC on standard input and output, framed as the Language Server Protocol asks.
#pragma once

#include "ovannotate/base/files.h"
#include "ovannotate/base/json.h"

typedef enum {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_NOT_INITIALIZED = -32002,
} RpcError;

typedef struct {
    const char *method; // NULL for a response, and for a malformed message, which is answered
    json_object *id;    // NULL for a notification
    json_object *params;
    json_object *result; // of a response
} RpcMessage;

// Call it before anything is read.
void rpc_start(void);
// Whether input, or its end, arrives within that time.
bool rpc_wait(int milliseconds);
// False at the end of the input. The message lives in the arena.
bool rpc_read(Arena *arena, RpcMessage *message);

// These take over `result` and `params`, but not `id`.
void rpc_respond(json_object *id, json_object *result);
void rpc_refuse(json_object *id, RpcError code, const char *cause);
void rpc_notify(const char *method, json_object *params);
// `params` may be NULL.
void rpc_request(const char *method, json_object *params);

// The value at a JSON pointer such as "/textDocument/uri", or NULL unless it has that type.
json_object *member(json_object *root, const char *pointer, json_type type);
const char *member_string(json_object *root, const char *pointer);
bool member_is_true(json_object *root, const char *pointer);
// The array there, or NULL, and its length, or 0.
size_t member_array(json_object *root, const char *pointer, json_object **array);

// NULL unless it is a file URI of this machine.
const char *uri_to_path(Arena *arena, const char *uri);
