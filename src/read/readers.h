// One reader for each layout. Each fills the reading, or fails in its context.
#pragma once

#include "reading.h"

// The "Functions and Loops" table, copied or converted: tabs, Markdown, commas or semicolons.
bool read_text_table(Reading *reading, const char *text);
// An experiment's folder, or its RESULTS, HTML or LProf folder.
bool read_folder(Reading *reading, const char *folder);
// `folder` has the pages that go with this one, or is NULL.
bool read_page(Reading *reading, const Bytes *text, const char *folder);
bool is_lprof_table(Arena *arena, const char *text);
bool read_lprof_table(Reading *reading, const char *text);
// An earlier hotspots.json. It may hold several reports, and adds them itself.
bool read_stored(Reading *reading, const Bytes *text, const char *path);
