// Reads and writes the protocol's messages. Each is a header, an empty line and a JSON body:
//
//     Content-Length: 44
//
//     {"jsonrpc":"2.0","id":1,"method":"shutdown"}
#include "rpc.h"

#include <libxml/uri.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Room for the largest source file, with its escapes.
enum { MOST_MESSAGE_BYTES = 256 << 20 };

void rpc_start(void)
{
    // poll() would not see what stdio had read ahead.
    setvbuf(stdin, NULL, _IONBF, 0);
    signal(SIGPIPE, SIG_IGN);
}

bool rpc_wait(int milliseconds)
{
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    return poll(&input, 1, milliseconds) > 0;
}

static void send_message(json_object *message)
{
    json_set_string(message, "jsonrpc", "2.0");
    size_t length;
    const char *text =
        json_object_to_json_string_length(message, JSON_C_TO_STRING_NOSLASHESCAPE, &length);
    printf("Content-Length: %zu\r\n\r\n%s", length, text);
    fflush(stdout);
    json_object_put(message);
}

static json_object *answer_to(json_object *id)
{
    json_object *message = json_object_new_object();
    json_set(message, "id", json_object_get(id));
    return message;
}

void rpc_respond(json_object *id, json_object *result)
{
    json_object *message = answer_to(id);
    json_set(message, "result", result);
    send_message(message);
}

void rpc_refuse(json_object *id, RpcError code, const char *cause)
{
    json_object *message = answer_to(id), *error = json_set_object(message, "error");
    json_set_integer(error, "code", code);
    json_set_string(error, "message", cause);
    send_message(message);
}

void rpc_notify(const char *method, json_object *params)
{
    json_object *message = json_object_new_object();
    json_set_string(message, "method", method);
    json_set(message, "params", params);
    send_message(message);
}

void rpc_request(const char *method, json_object *params)
{
    static int64_t sent;
    json_object *message = json_object_new_object();
    json_set_integer(message, "id", ++sent);
    json_set_string(message, "method", method);
    if (params)
        json_set(message, "params", params);
    send_message(message);
}

// Reads up to the empty line, and returns the body's length, or -1 without a usable one. The field
// may stand anywhere on a line, so that the next message is found after a body of the wrong length.
static long read_header(void)
{
    static const char field[] = "content-length:";
    char *line = NULL;
    size_t capacity = 0;
    long length = -1;
    for (bool started = false; getline(&line, &capacity, stdin) > 0;) {
        bool blank = same_string(line, "\r\n") || same_string(line, "\n");
        if (blank && started)
            break;
        started |= !blank;
        for (char *at = line; (at = strcasestr(at, field));) {
            const char *digits = at + strlen(field);
            length = strtol(digits, &at, 10);
            if (at == digits || at[strspn(at, " \t\r\n")] || length > MOST_MESSAGE_BYTES)
                length = -1;
        }
    }
    free(line);
    return length;
}

static void release_json(void *value)
{
    json_object_put(value);
}

static void parse_message(Arena *arena, Bytes body, RpcMessage *message)
{
    json_tokener *tokener = json_tokener_new();
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    json_object *root = json_tokener_parse_ex(tokener, body.bytes, (int)body.length + 1);
    enum json_tokener_error error = json_tokener_get_error(tokener);
    json_tokener_free(tokener);
    arena_defer(arena, release_json, root);
    if (error != json_tokener_success) {
        rpc_refuse(NULL, RPC_PARSE_ERROR,
                   arena_printf(arena, "not JSON: %s", json_tokener_error_desc(error)));
        return;
    }
    json_object *id = member(root, "/id", json_type_int);
    *message = (RpcMessage){member_string(root, "/method"),
                            id ? id : member(root, "/id", json_type_string),
                            member(root, "/params", json_type_object)};
    bool is_response = json_object_object_get_ex(root, "result", &message->result) ||
                       json_object_object_get_ex(root, "error", NULL);
    if (!message->method && !is_response)
        rpc_refuse(message->id, RPC_INVALID_REQUEST, "the message names no method");
}

bool rpc_read(Arena *arena, RpcMessage *message)
{
    *message = (RpcMessage){0};
    long length = read_header();
    if (feof(stdin) || ferror(stdin))
        return false;
    if (length < 0) {
        rpc_refuse(NULL, RPC_PARSE_ERROR, "the header has no Content-Length from 0 to 256 MiB");
        return true;
    }
    char *body = arena_alloc(arena, (size_t)length + 1, 1);
    if (fread(body, 1, (size_t)length, stdin) != (size_t)length)
        return false;
    parse_message(arena, (Bytes){body, (size_t)length}, message);
    return true;
}

json_object *member(json_object *root, const char *pointer, json_type type)
{
    json_object *value;
    if (json_pointer_get(root, pointer, &value) != 0)
        return NULL;
    return json_object_is_type(value, type) ? value : NULL;
}

const char *member_string(json_object *root, const char *pointer)
{
    return json_object_get_string(member(root, pointer, json_type_string));
}

bool member_is_true(json_object *root, const char *pointer)
{
    return json_object_get_boolean(member(root, pointer, json_type_boolean));
}

size_t member_array(json_object *root, const char *pointer, json_object **array)
{
    *array = member(root, pointer, json_type_array);
    return *array ? json_object_array_length(*array) : 0;
}

const char *uri_to_path(Arena *arena, const char *uri)
{
    static const char *const schemes[] = {"file://localhost/", "file:///"};
    for (size_t i = 0; uri && i < COUNT_OF(schemes); i++)
        if (starts_with(uri, schemes[i]))
            return xmlURIUnescapeString(uri + strlen(schemes[i]) - 1, 0,
                                        arena_alloc(arena, strlen(uri) + 1, 1));
    return NULL;
}
