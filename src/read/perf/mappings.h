// Which file each process had at which address, at any time of the recording.
#pragma once

#include "perf_file.h"

enum { PERF_MOST_MAPPINGS = 10000 }; // of code, in one process

// A stretch of code in memory. With those before it, it is all that a process had mapped.
typedef struct Mapping Mapping;
struct Mapping {
    uint64_t start, length, offset;
    const char *path;
    const char *build_id; // where the record itself has one
    const Mapping *earlier;
    size_t count; // with the earlier ones
};

// Start one with `{file}`.
typedef struct {
    PerfFile *file;
    ARRAY(struct Change) changes;
    Table histories; // by process
} Mappings;

// Notes the record if it maps code, or starts a process or a program.
void mappings_note(Mappings *mappings, const Record *record);
// Call it after the last record. False, with an error, past the limit.
bool mappings_settle(Mappings *mappings);
// What a process had mapped, and for how long that was all.
typedef struct {
    const Mapping *latest; // NULL for nothing
    uint64_t since, until;
} Mapped;
Mapped mappings_at(const Mappings *mappings, uint32_t process, uint64_t time);
// The one that holds the address, among `latest` and those before it; or NULL.
const Mapping *mapping_holding(const Mapping *latest, uint64_t address);
