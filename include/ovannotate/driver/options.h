// What the user asked for. Both front ends parse the same command line.
#pragma once

#include "ovannotate/hints/hints.h"
#include "ovannotate/locate/locate.h"
#include "ovannotate/output/output.h"
#include "ovannotate/sites/sites.h"

typedef enum { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER } ColorMode;

// Each stage is handed only its own part.
typedef struct {
    Strings reports;
    TreeOptions tree; // its one root is "." when no --src is given
    BuildOptions build;
    LocateOptions locate;
    const char *profiled_at;
    const Table *kept; // from a report's path to its KeptSources, or NULL; no flag sets it
    const char *run;
    SortOrder sort;
    Selection selection;
    const char *diff;
    bool no_hints;
    HintOptions hints;
    const char *format; // NULL: the ranked list, and the output folder
    OutputOptions output;
    ColorMode color;
    unsigned jobs;
    // Instead of the main job
    const char *explain;
    bool help, version;
} Options;

// `arguments` leaves out the program's name. The options point into its strings.
bool options_parse(Context *context, const Strings *arguments, Options *options);
extern const char options_help[];
