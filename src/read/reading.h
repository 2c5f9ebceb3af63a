// What every reader fills: one report's runs and rows, at the end of the profile.
#pragma once

#include "ovannotate/base/files.h"
#include "ovannotate/base/table.h"
#include "ovannotate/model/profile.h"

// No count or time is larger, so that no sum or square overflows.
#define LARGEST_FIGURE 1e12

typedef struct {
    Context *context;
    Arena *scratch; // freed with the report's text: the profile must not point into it
    Profile *profile;
    const char *file; // the one being read, for messages
    ReportKind kind;
    bool partial;
    size_t first_run, run_count, first_row;
    size_t skipped_rows;
    Problem first_skipped;
    Table strings;
} Reading;

#define READING_FAIL(reading, line, ...) \
    context_fail((reading)->context, (reading)->file, line, __VA_ARGS__)

bool reading_failed(const Reading *reading);
unsigned reading_line_at(const Bytes *text, size_t offset);

// Reads a regular file as UTF-8 text, and makes it the one that messages name.
bool reading_load(Reading *reading, const char *path, Bytes *text);
// The same for a path that the user gave, which may also be a pipe or "-".
bool reading_load_stream(Reading *reading, const char *path, Bytes *text);
// For a file that only adds to a report. False when it is absent, or with a warning.
bool reading_load_extra(Reading *reading, Arena *arena, const char *path, Bytes *text);

// A copy that outlives the reading, shared with equal strings.
const char *reading_keep(Reading *reading, const char *string);
const char *reading_keep_bytes(Reading *reading, const char *bytes, size_t length);
// Warns of a row that cannot be read.
PRINTF_LIKE(3) void reading_skip(Reading *reading, unsigned line, const char *format, ...);

// Runs come before rows. These return NULL past a limit.
Run *reading_add_run(Reading *reading, const char *name);
Row *reading_add_function(Reading *reading, const char *name, const char *module);
Row *reading_add_loop(Reading *reading, Row *function, const char *name);

// Gives the run that `title` names ("Run 2x8") its settings.
void reading_describe_run(Reading *reading, const char *title, const char *settings);

Run *reading_run(const Reading *reading, size_t run);
// This report's rows so far. Adding a row may move them.
Rows reading_rows(const Reading *reading);
// How many loops follow the function at that index.
size_t rows_count_loops(const Rows *rows, size_t function);
// Puts rows that were added in any order into the order of their tree.
void reading_order_rows(Reading *reading);

// Works out what the report leaves unsaid, adds it to the profile, and starts on the next.
bool reading_add_report(Reading *reading, const char *path);
