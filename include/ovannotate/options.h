// What the user asked for. Both front ends parse the same command line.
#pragma once

#include "ovannotate/base/context.h"
#include "ovannotate/base/text.h"

typedef enum { SORT_TIME, SORT_COVERAGE, SORT_GAIN } SortOrder;
typedef enum { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER } ColorMode;

typedef struct {
    // Input
    Strings reports;
    Strings roots; // --src; "." when none is given
    Strings excludes;
    Strings maps; // each ROW=FILE:LINE
    Strings binaries;
    const char *profiled_at;
    // Selection
    const char *run;
    SortOrder sort;
    size_t top; // 0: no limit
    double min_percent;
    bool all;
    const char *diff;
    // Hints
    bool no_hints;
    Strings disabled_rules;
    Strings remarks;
    const char *build_folder; // -p
    Strings compiler_flags;   // after --
    Strings fail_on;
    double difference_percent; // --fail-on run-difference=PERCENT; 0: any
    // Output
    const char *format; // NULL: the ranked list, and the output folder
    const char *output_folder;
    ColorMode color;
    ColumnUnit columns;
    unsigned jobs;
    // Instead of the main job
    const char *explain;
    bool help, version;
} Options;

// `arguments` leaves out the program's name. The options point into its strings.
bool options_parse(Context *context, const Strings *arguments, Options *options);
extern const char options_help[];
