// Reads clang's optimization records, which have one YAML document for each remark:
//
//     Pass:     loop-vectorize
//     DebugLoc: { File: k.c, Line: 4, Column: 5 }
//     Args:
//       - String: 'loop not vectorized: '
//       - String: call instruction cannot be vectorized
//
// The values of Args, joined, are the message that clang would have printed. text.c reads that.
#include "ovannotate/toolchain/remarks.h"

#if HAVE_LIBYAML

#include "ovannotate/base/text.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

// A record is a mapping with a list of mappings, which may hold a location.
enum { RECORD_DEPTH = 1, PLACE_DEPTH, ARGUMENT_DEPTH, MOST_DEPTH = 16 };

typedef struct {
    Arena *arena;
    Remarks *remarks;
    unsigned depth;
    char keys[MOST_DEPTH + 1][16]; // at each depth, the key whose value comes next, or ""
    bool is_vectorizer;
    Remark remark;
    Text message;
} Reader;

static void read_value(Reader *reader, const char *key, const char *value)
{
    const char *section = reader->keys[RECORD_DEPTH];
    if (reader->depth == RECORD_DEPTH && same_string(key, "Pass"))
        reader->is_vectorizer = same_string(value, "loop-vectorize");
    if (!reader->is_vectorizer)
        return;
    if (reader->depth == ARGUMENT_DEPTH && same_string(section, "Args"))
        text_add(&reader->message, value);
    if (reader->depth != PLACE_DEPTH || !same_string(section, "DebugLoc"))
        return;
    if (same_string(key, "File"))
        reader->remark.path = arena_strdup(reader->arena, value);
    else if (same_string(key, "Line"))
        reader->remark.line = (unsigned)strtoul(value, NULL, 10);
    else if (same_string(key, "Column"))
        reader->remark.column = (unsigned)strtoul(value, NULL, 10);
}

static void read_scalar(Reader *reader, const char *text)
{
    char *key = reader->keys[reader->depth];
    if (*key) {
        read_value(reader, key, text);
        *key = '\0';
    } else {
        snprintf(key, sizeof reader->keys[0], "%s", *text ? text : "?");
    }
}

static void end_record(Reader *reader)
{
    if (reader->remark.path && reader->remark.line &&
        remark_from_clang(reader->arena, text_string(&reader->message), &reader->remark))
        ARRAY_PUSH(reader->arena, reader->remarks, reader->remark);
    *reader = (Reader){reader->arena, reader->remarks, .message = {reader->arena}};
}

// False when the nesting is deeper than any record's.
static bool read_event(Reader *reader, const yaml_event_t *event)
{
    if (event->type == YAML_SCALAR_EVENT) {
        read_scalar(reader, (const char *)event->data.scalar.value);
    } else if (event->type == YAML_MAPPING_START_EVENT ||
               event->type == YAML_SEQUENCE_START_EVENT) {
        if (reader->depth == MOST_DEPTH)
            return false;
        reader->keys[++reader->depth][0] = '\0';
    } else if (event->type == YAML_MAPPING_END_EVENT || event->type == YAML_SEQUENCE_END_EVENT) {
        reader->keys[--reader->depth][0] = '\0';
    } else if (event->type == YAML_DOCUMENT_END_EVENT) {
        end_record(reader);
    }
    return true;
}

static bool parse_record(Arena *arena, Bytes content, Remarks *remarks, Problem *problem)
{
    Reader reader = {arena, remarks, .message = {arena}};
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        abort();
    yaml_parser_set_input_string(&parser, (const unsigned char *)content.bytes, content.length);
    problem->cause = NULL;
    for (bool more = true; more && !problem->cause;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            problem->line =
                parser.error == YAML_READER_ERROR ? 0 : (unsigned)parser.problem_mark.line + 1;
            problem->cause = arena_printf(arena, "not valid YAML: %s", parser.problem);
            break;
        }
        if (!read_event(&reader, &event)) {
            problem->line = (unsigned)event.start_mark.line + 1;
            problem->cause = "nested more deeply than an optimization record";
        }
        more = event.type != YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return !problem->cause;
}

// Each record is parsed alone, since two compilers that write to one file tear some.
bool remarks_parse_yaml(Arena *arena, Bytes content, Remarks *remarks, Problem *problem)
{
    static const char separator[] = "\n--- ";
    const char *end = content.bytes + content.length;
    bool any_is_whole = false;
    problem->cause = NULL;
    unsigned lines_before = 0;
    for (const char *start = content.bytes, *next; start < end; start = next) {
        next = memmem(start, (size_t)(end - start), separator, strlen(separator));
        next = next ? next + 1 : end;
        Problem own = {0};
        if (parse_record(arena, (Bytes){start, (size_t)(next - start)}, remarks, &own))
            any_is_whole = true;
        else if (!problem->cause)
            *problem = (Problem){NULL, own.line ? lines_before + own.line : 0, own.cause};
        for (; start < next; start++)
            lines_before += *start == '\n';
    }
    return any_is_whole || !problem->cause;
}

#else

bool remarks_parse_yaml(Arena *arena, Bytes content, Remarks *remarks, Problem *problem)
{
    (void)arena, (void)content, (void)remarks;
    problem->cause = "this ovannotate was built without libyaml; pass what clang prints under "
                     "-Rpass=loop-vectorize -Rpass-missed=loop-vectorize "
                     "-Rpass-analysis=loop-vectorize instead";
    return false;
}

#endif
