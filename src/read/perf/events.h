// Decodes records by the settings of the event that they belong to.
#pragma once

#include "perf_file.h"

// One sample. Its fields point into the record.
typedef struct {
    Event *event;
    uint64_t address, time, period;
    uint32_t process, thread;
    bool in_kernel;
    Fields chain;     // perf record -g: addresses, with marks where kernel and user begin
    Fields registers; // the thread's, as it left user code
    Fields stack;     // --call-graph dwarf: a copy of its top
    bool is_unwound;  // its callers come from those two
} Sample;

static inline bool sample_has_callers(const Sample *sample)
{
    return sample->chain.left || sample->is_unwound;
}

// NULL when the record names none of the file's.
Event *event_of(const PerfFile *file, const Record *record);
// False when the record is damaged, or its event is unknown.
bool sample_decode(const PerfFile *file, const Record *record, Sample *sample);
// When a record other than a sample was made. Where records have no times, this and a sample's time
// are their positions in the file.
uint64_t record_time(const PerfFile *file, const Record *record);

// The event to take the times from: a clock or cycles where there is one, else the one with the
// most samples. NULL when there are no samples.
const Event *events_choose(const PerfFile *file);
// Whether both count the same, as the cycles of a processor's large and small cores do.
bool events_are_alike(const Event *a, const Event *b);
// Whether its periods are nanoseconds.
bool event_is_clock(const Event *event);
bool event_measures_time(const Event *event);
