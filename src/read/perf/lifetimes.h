// Threads that follow one another, as when a script runs a program ten times. They count as one
// thread: as ten, the slowest would have only a tenth of the run.
#pragma once

#include "mappings.h"

typedef struct {
    uint32_t process, thread;
} ThreadId;

// Start one with `{file}`.
typedef struct {
    PerfFile *file;
    ARRAY(struct Lifetime *) all;
    Table by_id;
} Lifetimes;

// Notes a PERF_RECORD_FORK or PERF_RECORD_EXIT: a thread is born or ends.
void lifetimes_note(Lifetimes *lifetimes, const Record *record);
// Call it after the last record, with the mappings settled.
void lifetimes_settle(Lifetimes *lifetimes, const Mappings *mappings);
// The first of the threads that this one follows, or else the thread itself.
ThreadId lifetimes_first(const Lifetimes *lifetimes, ThreadId id);
