#include "client.h"

#include "ovannotate/base/files.h"
#include "ovannotate/base/table.h"

#include <ctype.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_MILLISECONDS = 120000 };

static struct {
    pid_t process;
    FILE *input, *output;
    int last_id, version;
    Table shown;    // from a URI to its diagnostics
    Table received; // from a method to its last message
} server;

int server_wait(void)
{
    int status = 0;
    fclose(server.input);
    while (fgetc(server.output) != EOF)
        continue;
    fclose(server.output);
    waitpid(server.process, &status, 0);
    server.process = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static void end_server(__attribute__((unused)) void *nothing)
{
    if (server.process) {
        kill(server.process, SIGKILL);
        server_wait();
    }
}

void server_spawn(const char *const *arguments)
{
    Strings words = strings_of(WORDS(ovannotate_path(), "lsp"));
    do
        ARRAY_PUSH(arena, &words, *arguments);
    while (*arguments++);
    setenv("XDG_CACHE_HOME", path_join(arena, path_resolve(arena, "."), ".cache"), 1);
    int input[2], output[2];
    REQUIRE(pipe2(input, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
    memset(&server, 0, sizeof server);
    int error = posix_spawn(&server.process, words.items[0], &actions, NULL,
                            (char *const *)words.items, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(input[0]);
    close(output[1]);
    server.input = fdopen(input[1], "w");
    server.output = fdopen(output[0], "r");
    REQUIRE(!error && server.input && server.output);
    setvbuf(server.output, NULL, _IONBF, 0);
    signal(SIGPIPE, SIG_IGN);
    arena_defer(arena, end_server, NULL);
}

json_object *server_start(const char *const *arguments, const char *params)
{
    server_spawn(arguments);
    json_object *response =
        request("initialize", "{'rootUri': '%s'%s%s}", uri_of(""), *params ? ", " : "", params);
    notify("initialized", "{}");
    return json_at(response, "/result");
}

void server_stop(void)
{
    assert_null(json_at(request("shutdown", "null"), "/result"));
    notify("exit", "null");
    assert_int_equal(server_wait(), 0);
}

long server_resident_kilobytes(void)
{
    const char *status = read_file(arena_printf(arena, "/proc/%d/status", (int)server.process));
    const char *field = strstr(status, "VmRSS:");
    REQUIRE(field);
    return strtol(field + strlen("VmRSS:"), NULL, 10);
}

void send_bytes(const char *bytes)
{
    REQUIRE(fputs(bytes, server.input) >= 0 && fflush(server.input) == 0);
}

void send_message(const char *body)
{
    send_bytes(arena_printf(arena, "Content-Length: %zu\r\n\r\n%s", strlen(body), body));
}

static void send_call(const char *id, const char *method, const char *params, va_list arguments)
{
    char *body = arena_printf(arena, "{'jsonrpc': '2.0', %s'method': '%s', 'params': %s}", id,
                              method, arena_vprintf(arena, params, arguments));
    for (char *quote = body; (quote = strchr(quote, '\''));)
        *quote = '"';
    send_message(body);
}

void notify(const char *method, const char *params, ...)
{
    va_list arguments;
    va_start(arguments, params);
    send_call("", method, params, arguments);
    va_end(arguments);
}

json_object *request(const char *method, const char *params, ...)
{
    va_list arguments;
    va_start(arguments, params);
    send_call(arena_printf(arena, "'id': %d, ", ++server.last_id), method, params, arguments);
    va_end(arguments);
    json_object *message = receive();
    while (json_object_object_get(message, "method"))
        message = receive();
    assert_int_equal(JSON_INT(message, "/id"), server.last_id);
    return message;
}

json_object *receive(void)
{
    static const char field[] = "Content-Length: ";
    struct pollfd output = {.fd = fileno(server.output), .events = POLLIN};
    char header[64], blank[3];
    REQUIRE(poll(&output, 1, PATIENCE_MILLISECONDS) == 1);
    REQUIRE(fgets(header, sizeof header, server.output) && starts_with(header, field));
    REQUIRE(fgets(blank, sizeof blank, server.output) && same_string(blank, "\r\n"));
    size_t length = strtoul(header + strlen(field), NULL, 10);
    char *body = arena_alloc(arena, length + 1, 1);
    REQUIRE(fread(body, 1, length, server.output) == length);

    json_object *message = parse_json(body);
    assert_string_equal(JSON_STRING(message, "/jsonrpc"), "2.0");
    const char *method = json_object_get_string(json_object_object_get(message, "method"));
    if (method)
        *table_slot_string(arena, &server.received, method) = message;
    if (same_string(method, "textDocument/publishDiagnostics"))
        *table_slot_string(arena, &server.shown, JSON_STRING(message, "/params/uri")) =
            json_at(message, "/params/diagnostics");
    return message;
}

json_object *await(const char *method)
{
    for (;;) {
        json_object *message = receive();
        if (same_string(json_object_get_string(json_object_object_get(message, "method")), method))
            return message;
    }
}

// The server publishes what is due before it answers a request.
static void do_pending_work(void)
{
    request("workspace/symbol", "{'query': 'none'}");
}

json_object *take_last(const char *method)
{
    do_pending_work();
    void **slot = table_slot_string(arena, &server.received, method);
    json_object *message = *slot;
    *slot = NULL;
    return message;
}

const char *uri_of(const char *path)
{
    Text uri = {.arena = arena};
    text_add(&uri, "file://");
    for (const char *at = path_join(arena, path_resolve(arena, "."), path); *at; at++) {
        unsigned char byte = (unsigned char)*at;
        text_addf(&uri, isalnum(byte) || strchr("/.-_", byte) ? "%c" : "%%%02X", byte);
    }
    return text_string(&uri);
}

static const char *quoted(const char *text)
{
    json_object *string = json_object_new_string(text);
    const char *json = arena_strdup(arena, json_object_to_json_string(string));
    json_object_put(string);
    return json;
}

void open_document(const char *path, const char *text)
{
    notify("textDocument/didOpen",
           "{'textDocument': {'uri': '%s', 'languageId': 'c', 'version': %d, 'text': %s}}",
           uri_of(path), ++server.version, quoted(text));
}

void close_document(const char *path)
{
    notify("textDocument/didClose", "{'textDocument': {'uri': '%s'}}", uri_of(path));
}

static void change(const char *path, const char *range, const char *text)
{
    notify("textDocument/didChange",
           "{'textDocument': {'uri': '%s', 'version': %d}, 'contentChanges': [{%s'text': %s}]}",
           uri_of(path), ++server.version, range, quoted(text));
}

void change_whole(const char *path, const char *text)
{
    change(path, "", text);
}

void change_part(const char *path, int line, int character, int end_line, int end_character,
                 const char *text)
{
    const char *range = arena_printf(arena,
                                     "'range': {'start': {'line': %d, 'character': %d}, "
                                     "'end': {'line': %d, 'character': %d}}, ",
                                     line, character, end_line, end_character);
    change(path, range, text);
}

static const char *position_text(json_object *position)
{
    return arena_printf(arena, "%d:%d", JSON_INT(position, "/line"),
                        JSON_INT(position, "/character"));
}

static const char *shown_lines(const char *path)
{
    json_object *list = table_find_string(&server.shown, uri_of(path));
    Text text = {.arena = arena};
    for (size_t i = 0; list && i < json_object_array_length(list); i++) {
        json_object *item = json_object_array_get_idx(list, i);
        text_addf(&text, "%s-%s %s %s\n", position_text(json_at(item, "/range/start")),
                  position_text(json_at(item, "/range/end")), JSON_STRING(item, "/code"),
                  JSON_STRING(item, "/message"));
    }
    return text_string(&text);
}

const char *diagnostics(const char *path)
{
    do_pending_work();
    return shown_lines(path);
}

void await_diagnostics(const char *path, const char *text)
{
    while (!strstr(shown_lines(path), text))
        receive();
}

const char *inlay_hints(const char *path)
{
    json_object *response = request("textDocument/inlayHint",
                                    "{'textDocument': {'uri': '%s'}, 'range': {'start': {'line': "
                                    "0, 'character': 0}, 'end': {'line': 999, 'character': 0}}}",
                                    uri_of(path));
    Text text = {.arena = arena};
    for (size_t i = 0; i < JSON_LENGTH(response, "/result"); i++)
        text_addf(&text, "%s %s\n", position_text(json_at(response, "/result/%zu/position", i)),
                  JSON_STRING(response, "/result/%zu/label", i));
    return text_string(&text);
}

const char *hover(const char *path, int line, int character)
{
    json_object *response =
        request("textDocument/hover",
                "{'textDocument': {'uri': '%s'}, 'position': {'line': %d, 'character': %d}}",
                uri_of(path), line, character);
    return json_at(response, "/result") ? JSON_STRING(response, "/result/contents/value") : NULL;
}
