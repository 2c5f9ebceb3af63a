// The server's life, and what it makes of malformed messages.
#include "client.h"

#include <string.h>

static int error_code(json_object *response)
{
    return JSON_INT(response, "/error/code");
}

TEST(it_offers_nothing_that_clangd_should_answer)
{
    json_object *capabilities = json_at(server_start(NO_ARGUMENTS, ""), "/capabilities");
    REQUIRE(json_object_equal(
        capabilities,
        parse_json("{\"positionEncoding\": \"utf-16\", \"hoverProvider\": true,"
                   "\"textDocumentSync\": {\"openClose\": true, \"change\": 2},"
                   "\"codeActionProvider\": {\"codeActionKinds\": [\"quickfix\"]},"
                   "\"inlayHintProvider\": true, \"workspaceSymbolProvider\": true}")));
    server_stop();
}

TEST(requests_out_of_turn_are_refused)
{
    server_spawn(WORDS("--stdio"));
    assert_int_equal(error_code(request("ovannotate/hotspots", "{}")), -32002);
    request("initialize", "{}");
    assert_null(json_at(request("ovannotate/hotspots", "{}"), "/result/error"));
    assert_int_equal(error_code(request("initialize", "{}")), -32600);
    assert_int_equal(error_code(request("textDocument/definition", "{}")), -32601);
    request("shutdown", "null");
    assert_int_equal(error_code(request("ovannotate/hotspots", "{}")), -32600);
    notify("exit", "null");
    assert_int_equal(server_wait(), 0);
}

TEST(leaving_without_a_shutdown_is_a_failure)
{
    server_start(NO_ARGUMENTS, "");
    notify("exit", "null");
    assert_int_equal(server_wait(), 1);
    server_start(NO_ARGUMENTS, "");
    send_bytes("Content-Length: 100\r\n\r\n{\"cut\": ");
    assert_int_equal(server_wait(), 1);
}

static void expect_refusal(int code)
{
    json_object *response = receive();
    assert_int_equal(error_code(response), code);
    assert_null(json_at(response, "/id"));
    assert_int_equal(JSON_LENGTH(request("workspace/symbol", "{'query': ''}"), "/result"), 0);
}

TEST(malformed_bodies_are_answered)
{
    server_start(NO_ARGUMENTS, "");
    await("window/logMessage");
    char *deep = memset(arena_alloc(arena, 100001, 1), '[', 100000);
    const char *broken[] = {"", "{", "{\"id\": 1,}", "{} {}", "\xFF\xFE", deep};
    for (size_t i = 0; i < COUNT_OF(broken); i++) {
        send_message(broken[i]);
        expect_refusal(-32700);
    }
    const char *shapeless[] = {"null", "7", "[]", "{}", "{\"method\": 3}"};
    for (size_t i = 0; i < COUNT_OF(shapeless); i++) {
        send_message(shapeless[i]);
        expect_refusal(-32600);
    }
    server_stop();
}

TEST(the_next_message_is_found_after_a_malformed_header)
{
    server_start(NO_ARGUMENTS, "");
    await("window/logMessage");
    const char *broken[] = {
        "Content-Type: text\r\n\r\n{}",
        "Content-Length: -5\r\n\r\n{}",
        "Content-Length: 2x\r\n\r\n{}",
        "Content-Length:\r\n\r\n",
        "Content-Length: 99999999999999999999\r\n\r\n{}",
        "Content-Length: 3\r\n\r\n{\"too\": \"long\"}",
    };
    for (size_t i = 0; i < COUNT_OF(broken); i++) {
        send_bytes(broken[i]);
        expect_refusal(-32700);
    }
    send_bytes(
        "\r\ncontent-length: 28\r\nContent-Type: application/vscode-jsonrpc\r\n\r\n{\"id\":");
    send_bytes("\"é\",\"method\":\"other\"}");
    assert_string_equal(JSON_STRING(receive(), "/id"), "é");
    server_stop();
}

TEST(malformed_parameters_change_nothing)
{
    project_enter();
    server_start(WORDS("first report.txt"), "'capabilities': 3, 'workspaceFolders': [null, {}]");
    open_document(RELAX, relax_source);
    const char *before = diagnostics(RELAX);
    assert_contains(before, "#1 ");
    const char *document = arena_printf(arena, "'textDocument': {'uri': '%s'}", uri_of(RELAX));
    const char *params[] = {
        "null",
        "[1]",
        "{'textDocument': 1, 'settings': []}",
        "{'textDocument': {'uri': 'untitled:1', 'text': ''}, 'settings': {}}",
        "{'textDocument': {'uri': 'file:///%zz%00', 'text': ''}, 'position': {'line': -1}}",
        arena_printf(arena, "{%s, 'contentChanges': [null, {'text': 1}, {}]}", document),
        arena_printf(arena, "{%s, 'contentChanges': [{'text': '', 'range': {}}]}", document),
    };
    for (size_t i = 0; i < COUNT_OF(params); i++) {
        notify("textDocument/didOpen", "%s", params[i]);
        notify("textDocument/didChange", "%s", params[i]);
        notify("workspace/didChangeConfiguration", "%s", params[i]);
        notify("$/cancelRequest", "%s", params[i]);
        assert_int_equal(error_code(request("textDocument/hover", "%s", params[i])), -32602);
        assert_int_equal(error_code(request("textDocument/inlayHint", "%s", params[i])), -32602);
    }
    change_part(RELAX, 5, 0, 2, 0, "backwards");
    change_part(RELAX, -1, 0, 2, 0, "negative");
    change_part(RELAX, 999, 999, 9999, 0, "// at the end");
    change_part(TOTAL, 0, 0, 9, 0, "never opened");
    send_message("{\"id\": 77, \"result\": null}");
    assert_string_equal(diagnostics(RELAX), before);
    assert_contains(diagnostics(TOTAL), "3:4-3:47 hotspot #2 ");
    server_stop();
}

RUN_TESTS(CASE(it_offers_nothing_that_clangd_should_answer), CASE(requests_out_of_turn_are_refused),
          CASE(leaving_without_a_shutdown_is_a_failure), CASE(malformed_bodies_are_answered),
          CASE(the_next_message_is_found_after_a_malformed_header),
          CASE(malformed_parameters_change_nothing))
