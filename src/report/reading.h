// What every reader fills: one report's runs and rows, at the end of the profile.
#pragma once

#include "ovannotate/base/files.h"
#include "ovannotate/base/table.h"
#include "ovannotate/profile.h"

typedef struct {
    Context *context;
    Arena *scratch; // freed with the report's text: the profile must not point into it
    Profile *profile;
    const char *file; // the one being read, for messages
    ReportKind kind;
    size_t first_run, run_count, first_row;
    size_t skipped_rows;
    Table strings;
} Reading;

#define READING_FAIL(reading, line, ...) \
    context_fail((reading)->context, (reading)->file, line, __VA_ARGS__)

// Reads a regular file as UTF-8 text, and makes it the one that messages name.
bool reading_load(Reading *reading, const char *path, Bytes *text);
// The same for a path that the user gave, which may also be a pipe or "-".
bool reading_load_stream(Reading *reading, const char *path, Bytes *text);

// A copy that outlives the reading, shared with equal strings.
const char *reading_keep(Reading *reading, const char *string);
// Warns of a row that cannot be read.
PRINTF_LIKE(3) void reading_skip(Reading *reading, unsigned line, const char *format, ...);

// Runs come before rows. These return NULL past a limit.
Run *reading_add_run(Reading *reading, const char *name);
Row *reading_add_function(Reading *reading, const char *name, const char *module);
Row *reading_add_loop(Reading *reading, Row *function, const char *name);

Run *reading_run(const Reading *reading, size_t run);
// This report's rows so far.
Rows reading_rows(const Reading *reading);

// Works out what the report leaves unsaid, and adds it to the profile's reports.
bool reading_finish(Reading *reading, const char *path);
