// Noticing that reports changed. The server polls, because many clients watch no files, and a
// cluster's file system sends no events for what a compute node writes.
#pragma once

#include "ovannotate/base/array.h"

#include <stdint.h>

// One stamp that changes when either does.
uint64_t stamp_mix(uint64_t stamp, uint64_t value);
// A number that changes when the file is written, replaced or removed.
uint64_t file_stamp(const char *path);
// The same for reports, which may be experiment folders.
uint64_t reports_stamp(Arena *arena, const Strings *reports);
// Whether perf is still writing the report, or one of its ranks. It pauses for seconds at a time.
bool report_is_being_recorded(Arena *arena, const char *report);
// The latest MAQAO experiment among the folders in `folders`, or perf.data or perf-ranks, or NULL.
// One level further down, only default names are looked at.
const char *newest_experiment(Arena *arena, const Strings *folders);
// Whether the experiment ran after the report was made.
bool experiment_is_later(Arena *arena, const char *experiment, const char *report);
