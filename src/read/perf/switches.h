// How long a program stood still because other programs had the processors. perf record
// --switch-events notes when each thread leaves a processor, and whether it was made to.
#pragma once

#include "perf_file.h"

// Start one with `{file}`.
typedef struct {
    PerfFile *file;
    ARRAY(struct Switch) switches;
} Switches;

// Notes a PERF_RECORD_SWITCH or PERF_RECORD_EXIT: a thread starts or stops running.
void switches_note(Switches *switches, const Record *record);
// The time from `first` to `last` in which no thread ran, though one was ready to.
double seconds_held_up(Switches *switches, uint64_t first, uint64_t last);
