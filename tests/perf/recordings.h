// Writes perf.data files with made-up samples, and builds the programs that they are about.
#pragma once

#include "support.h"

#include <linux/perf_event.h>

enum { MILLISECOND = 1000000, LOAD_ADDRESS = 0x10000000, PROCESS = 100 };

typedef struct {
    ARRAY(struct perf_event_attr) events; // the id of each is its index plus 1
    Text records, build_ids;
    size_t event;    // that the next records belong to
    uint64_t time;   // of the next record; each sample adds a millisecond
    uint64_t period; // of the next samples
    uint32_t process;
    bool in_kernel; // the next samples
} Recording;

// With one event, cpu-clock at 1000 samples a second, and `more` fields in each sample.
Recording recording_start(uint64_t more);
void add_record(Recording *recording, uint32_t type, uint16_t misc, const Text *fields);
// Maps the whole file at LOAD_ADDRESS, and notes its build id if it has one.
void add_mapping(Recording *recording, const char *path);
void add_fork(Recording *recording, uint32_t child);
void add_exec(Recording *recording);
// `offset` is from LOAD_ADDRESS. With PERF_SAMPLE_CALLCHAIN, `callers` ends with 0, or is NULL.
void add_samples(Recording *recording, uint32_t thread, uint64_t offset, size_t count,
                 const uint64_t *callers);
Text as_file(const Recording *recording);
Text as_pipe(const Recording *recording);
void write_recording(const char *path, const Recording *recording);
// Starts a recording in which the program `app` is mapped.
Recording recording_of_app(void);
// Writes perf.data, and returns ovannotate's JSON for it with the sources in that folder.
const char *json_of_recording(const Recording *recording, const char *sources);

// The number of the first line of the file that has this text.
unsigned line_with(const char *path, const char *text);
// By objdump: an address, and so an offset, of the code of the line that has this text.
uint64_t address_of(const char *binary, const char *path, const char *text);
// Makes the scratch folder the home, where perf and record keep their copies.
void use_scratch_home(void);
// Skips the test, with the reason, unless perf can record here.
void require_perf(void);
