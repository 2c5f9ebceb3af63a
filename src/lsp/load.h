// One analysis, made for the server.
#pragma once

#include "settings.h"

#include "ovannotate/output/diagnostics.h"

// All of it lives in its context's arena.
typedef struct {
    Context context;
    Options options;
    uint64_t stamp;             // of the reports: see watch.h
    uint64_t sources_stamp;     // load_sources_stamp(), when it was made
    const Hotspots *hotspots;   // NULL when it failed
    const char *faulty_setting; // when it failed: the one that would most likely fix it
    bool hints_follow;          // it has only places, and stands in until a full load ends
    Diagnostics diagnostics;
    Table kept;      // from a report's path to its KeptSources
    Table documents; // from a SourceFile's location, for the files with shown sites or callers
} Load;

// Works out the options and the stamp. On failure, the error is in the load's context.
Load *load_prepare(const Settings *settings);
// `earlier` is the load that is shown, or NULL. It is not used once workers run. False on failure.
bool load_analyse(Load *load, const Load *earlier);
// A number that changes when the sources need a new load: a profiled file was removed or came back,
// or one that already differed from its profiled text at the load was saved again.
uint64_t load_sources_stamp(const Load *load);
void load_destroy(Load *load);
