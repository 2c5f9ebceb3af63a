#include "recordings.h"

#include "ovannotate/base/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { RECORD_EVENT = 64, RECORD_BUILD_ID = 67, FILE_HEADER_BYTES = 104, BUILD_ID_BYTES = 20 };

static void add_number(Text *text, uint64_t number, size_t size)
{
    text_add_bytes(text, (const char *)&number, size);
}

static void add_padded(Text *text, const char *string)
{
    text_add(text, string);
    for (size_t count = 8 - strlen(string) % 8; count; count--)
        add_number(text, 0, 1);
}

static void add_text(Text *text, const Text *more)
{
    text_add_bytes(text, text_string(more), more->length);
}

static void add_with_header(Text *text, uint32_t type, uint16_t misc, const Text *fields)
{
    add_number(text, type, 4);
    add_number(text, misc, 2);
    add_number(text, 8 + fields->length, 2);
    add_text(text, fields);
}

Recording recording_start(uint64_t more)
{
    Recording recording = {.records = {arena},
                           .build_ids = {arena},
                           .time = MILLISECOND,
                           .period = MILLISECOND,
                           .process = PROCESS};
    ARRAY_PUSH(arena, &recording.events,
               (struct perf_event_attr){.type = PERF_TYPE_SOFTWARE,
                                        .size = sizeof(struct perf_event_attr),
                                        .config = PERF_COUNT_SW_CPU_CLOCK,
                                        .sample_freq = 1000,
                                        .freq = 1,
                                        .sample_id_all = 1,
                                        .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID |
                                                       PERF_SAMPLE_TIME | PERF_SAMPLE_ID |
                                                       PERF_SAMPLE_PERIOD | more});
    return recording;
}

static void add_identity(const Recording *recording, Text *fields, uint32_t thread)
{
    add_number(fields, recording->process, 4);
    add_number(fields, thread, 4);
    add_number(fields, recording->time, 8);
    add_number(fields, recording->event + 1, 8);
}

void add_record(Recording *recording, uint32_t type, uint16_t misc, const Text *fields)
{
    Text whole = {arena};
    add_text(&whole, fields);
    if (type != PERF_RECORD_SAMPLE && type < RECORD_EVENT)
        add_identity(recording, &whole, recording->process);
    add_with_header(&recording->records, type, misc, &whole);
}

static void add_build_id(Recording *recording, const char *path)
{
    const char *notes = is_regular_file(path) ? RUN("readelf", "-n", path) : "";
    const char *id = strstr(notes, "Build ID: ");
    if (!id)
        return;
    id += strlen("Build ID: ");
    Text fields = {arena};
    add_number(&fields, UINT32_MAX, 4);
    for (size_t i = 0; i < BUILD_ID_BYTES; i++)
        add_number(
            &fields,
            2 * i < strcspn(id, "\n") ? strtoul(arena_strndup(arena, id + 2 * i, 2), NULL, 16) : 0,
            1);
    add_number(&fields, 0, 4);
    add_padded(&fields, path);
    add_with_header(&recording->build_ids, RECORD_BUILD_ID, PERF_RECORD_MISC_USER, &fields);
}

void add_mapping(Recording *recording, const char *path)
{
    path = *path == '/' ? path : path_resolve(arena, path);
    REQUIRE(path);
    const uint64_t words[] = {recording->process * UINT64_C(0x100000001),
                              LOAD_ADDRESS,
                              LOAD_ADDRESS,
                              0,
                              0,
                              0,
                              0,
                              PROT_READ | PROT_EXEC};
    Text fields = {arena};
    text_add_bytes(&fields, (const char *)words, sizeof words);
    add_padded(&fields, path);
    add_record(recording, PERF_RECORD_MMAP2, PERF_RECORD_MISC_USER, &fields);
    add_build_id(recording, path);
}

void add_fork(Recording *recording, uint32_t child)
{
    const uint32_t numbers[] = {child, recording->process, child, recording->process, 0, 0};
    Text fields = {arena};
    text_add_bytes(&fields, (const char *)numbers, sizeof numbers);
    add_record(recording, PERF_RECORD_FORK, 0, &fields);
}

void add_exec(Recording *recording)
{
    Text fields = {arena};
    add_number(&fields, recording->process * UINT64_C(0x100000001), 8);
    add_padded(&fields, "other");
    add_record(recording, PERF_RECORD_COMM, PERF_RECORD_MISC_COMM_EXEC, &fields);
}

static void add_chain(Text *fields, uint64_t offset, const uint64_t *callers)
{
    size_t count = 0;
    while (callers && callers[count])
        count++;
    add_number(fields, count + 2, 8);
    add_number(fields, (uint64_t)PERF_CONTEXT_USER, 8);
    add_number(fields, LOAD_ADDRESS + offset, 8);
    for (size_t i = 0; i < count; i++)
        add_number(fields, LOAD_ADDRESS + callers[i], 8);
}

void add_samples(Recording *recording, uint32_t thread, uint64_t offset, size_t count,
                 const uint64_t *callers)
{
    for (Text fields = {arena}; count--; fields.length = 0) {
        add_number(&fields, LOAD_ADDRESS + offset, 8);
        add_identity(recording, &fields, thread);
        add_number(&fields, recording->period, 8);
        if (recording->events.items[recording->event].sample_type & PERF_SAMPLE_CALLCHAIN)
            add_chain(&fields, offset, callers);
        add_with_header(&recording->records, PERF_RECORD_SAMPLE,
                        recording->in_kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER,
                        &fields);
        recording->time += MILLISECOND;
    }
}

// The header, the events' ids, the events, the records, and the one feature.
Text as_file(const Recording *recording)
{
    enum { BUILD_IDS = 1 << 2, EVENT_BYTES = sizeof(struct perf_event_attr) + 16 };
    size_t count = recording->events.count, events = FILE_HEADER_BYTES + 8 * count;
    size_t records = events + count * EVENT_BYTES;
    const uint64_t header[] = {FILE_HEADER_BYTES,
                               EVENT_BYTES,
                               events,
                               count * EVENT_BYTES,
                               records,
                               recording->records.length,
                               0,
                               0,
                               BUILD_IDS,
                               0,
                               0,
                               0};
    Text file = {arena};
    text_add(&file, "PERFILE2");
    text_add_bytes(&file, (const char *)header, sizeof header);
    for (size_t i = 0; i < count; i++)
        add_number(&file, i + 1, 8);
    for (size_t i = 0; i < count; i++) {
        text_add_bytes(&file, (const char *)&recording->events.items[i],
                       sizeof(struct perf_event_attr));
        add_number(&file, FILE_HEADER_BYTES + 8 * i, 8);
        add_number(&file, 8, 8);
    }
    add_text(&file, &recording->records);
    add_number(&file, file.length + 16, 8);
    add_number(&file, recording->build_ids.length, 8);
    add_text(&file, &recording->build_ids);
    return file;
}

Text as_pipe(const Recording *recording)
{
    Text file = {arena};
    text_add(&file, "PERFILE2");
    add_number(&file, 16, 8);
    for (size_t i = 0; i < recording->events.count; i++) {
        Text fields = {arena};
        text_add_bytes(&fields, (const char *)&recording->events.items[i],
                       sizeof(struct perf_event_attr));
        add_number(&fields, i + 1, 8);
        add_with_header(&file, RECORD_EVENT, 0, &fields);
    }
    add_text(&file, &recording->records);
    add_text(&file, &recording->build_ids);
    return file;
}

void write_recording(const char *path, const Recording *recording)
{
    Text file = as_file(recording);
    write_bytes(path, file.bytes, file.length);
}

Recording recording_of_app(void)
{
    Recording recording = recording_start(0);
    add_mapping(&recording, "app");
    return recording;
}

const char *json_of_recording(const Recording *recording, const char *sources)
{
    write_recording("perf.data", recording);
    return RUN(ovannotate_path(), "perf.data", "--src", sources, "--format", "json");
}

unsigned line_with(const char *path, const char *text)
{
    const char *content = read_file(path), *found = strstr(content, text);
    if (!found)
        test_fail("%s lacks '%s'", path, text);
    unsigned line = 1;
    for (; content < found; content++)
        line += *content == '\n';
    return line;
}

// objdump puts "path:line" above each run of instructions, which start with "address:".
uint64_t address_of(const char *binary, const char *path, const char *text)
{
    const char *listing = RUN("objdump", "-dl", "--no-show-raw-insn", binary);
    const char *label = arena_printf(arena, "/%s:%u", path_base_name(path), line_with(path, text));
    const char *last = NULL;
    for (const char *at = listing; (at = strstr(at, label)); at++)
        last = strchr(" \n", at[strlen(label)]) ? at : last;
    if (!last)
        test_fail("%s has no code of '%s'", binary, text);
    return strtoull(strchr(last, '\n'), NULL, 16);
}

void use_scratch_home(void)
{
    setenv("HOME", path_resolve(arena, "."), 1);
    unsetenv("XDG_CACHE_HOME");
}

void require_perf(void)
{
    use_scratch_home();
    Outcome trial = run_program(WORDS("env", "perf", "record", "--no-bpf-event", "-N", "-B", "-e",
                                      "cpu-clock", "-o", "trial.old", "true"),
                                NULL);
    if (trial.status != 0) {
        print_message("perf cannot record here: %s\n",
                      one_line(arena, trial.err, strlen(trial.err), 200));
        skip();
    }
}
