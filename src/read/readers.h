// One reader for each layout. Each adds runs and rows to the reading. On bad input it records an
// error in the reading's context and returns false.
#pragma once

#include "reading.h"

// The "Functions and Loops" table, copied or converted: tabs, Markdown, commas or semicolons.
bool read_text_table(Reading *reading, const char *text);
// An experiment's folder, or its RESULTS, HTML or LProf folder.
bool read_folder(Reading *reading, const char *folder);
// One of MAQAO's HTML pages. `folder` holds the pages that go with it, or is NULL.
bool read_page(Reading *reading, const Bytes *text, const char *folder);
// One CSV file of LProf, MAQAO's profiler, without the rest of its experiment.
bool is_lprof_table(Arena *arena, const char *text);
bool read_lprof_table(Reading *reading, const char *text);
// An earlier hotspots.json. It may hold several reports, and adds them itself.
bool read_stored(Reading *reading, const Bytes *text, const char *path);

// A recording of Linux perf, and those in a folder, which are the ranks of one run.
bool is_recording(const Input *input);
bool read_recording(Reading *reading, const Input *input);
Strings recordings_in(Arena *arena, const char *folder);
bool read_ranks(Reading *reading, const char *folder, const Strings *paths);
