// Turns a sample's addresses in memory into a Stack of addresses in files. Each module, address and
// stack is made once, and shared by all files of a run.
#pragma once

#include "events.h"
#include "mappings.h"

#include "ovannotate/model/samples.h"

enum { PERF_MOST_FRAMES = 64 }; // of a call chain; the outer ones are dropped

// Start one with `{reading, samples}`.
typedef struct {
    Reading *reading;
    Samples *samples;
    Table modules, addresses, stacks;
    Table unwinders; // by module
    // These two are for one file: see stacks_start_file().
    const PerfFile *file;
    Table located; // by mapping and address in memory
    Table mapped;  // the module of each of its mappings
} Stacks;

void stacks_start_file(Stacks *stacks, const PerfFile *file);
// `latest` is the mapping of the sample's process at its time.
const Stack *stack_of(Stacks *stacks, const Sample *sample, const Mapping *latest);
