// Writes the result of an analysis in one of the formats, or as the output folder. A writer reads
// the Hotspots and changes nothing in them. It leaves out the sites that are not `shown`.
#pragma once

#include "ovannotate/model/hotspots.h"

typedef struct {
    const char *folder;  // -o
    ColumnUnit columns;  // how the quickfix format counts columns
    bool only_touched;   // --diff
    Assumptions assumed; // --assume
} OutputOptions;

// Results of one profile, each as --run gives it for one of the runs.
typedef ARRAY(Hotspots *) RunResults;

// What every writer is given.
typedef struct {
    Context *context;
    const OutputOptions *options;
    const Hotspots *hotspots;
    bool color;
    unsigned width;        // of the terminal; 0 when there is none
    RunResults other_runs; // those that the page can switch to
} Output;

typedef struct {
    const char *name; // for --format
    // Appends the whole output to `text`. False on failure.
    bool (*write)(const Output *output, Text *text);
    bool shows_fixes; // else they need not be worked out
} Writer;

size_t writer_count(void);
const Writer *writer_at(size_t index);
// NULL when there is none of that name.
const Writer *writer_find(const char *name);

// The ranked list with source excerpts, for people.
bool write_terminal(const Output *output, Text *text);
// Replaces the output folder whole, or leaves it as it was. Refuses a folder that we did not make.
bool write_folder(const Output *output);
