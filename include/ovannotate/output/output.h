// The writers. They meet the readers only through the hotspots, and print only what is shown.
#pragma once

#include "ovannotate/model/hotspots.h"

typedef struct {
    const char *folder; // -o
    ColumnUnit columns;
    bool only_touched; // --diff
} OutputOptions;

typedef struct {
    Context *context;
    const OutputOptions *options;
    const Hotspots *hotspots;
    bool color;
    unsigned width; // of the terminal; 0 when there is none
} Output;

typedef struct {
    const char *name; // for --format
    // False on failure.
    bool (*write)(const Output *output, Text *text);
} Writer;

size_t writer_count(void);
const Writer *writer_at(size_t index);
// NULL when there is none of that name.
const Writer *writer_find(const char *name);

// The ranked list with source excerpts, for people.
bool write_terminal(const Output *output, Text *text);
// Replaces the output folder whole, or leaves it as it was. Refuses a folder that we did not make.
bool write_folder(const Output *output);
// The closing line, which accounts for all the time.
const char *accounting_text(Arena *arena, const Hotspots *hotspots);
// The shown rows of the application that have no place, hottest first: a line for each reason.
// Only write_terminal has room for them; beside any other writer they belong on standard error.
Strings unplaced_lines(Arena *arena, const Hotspots *hotspots);
// The text, changed so that no editor's error format finds a place in it.
const char *without_places(Arena *arena, const char *text);

// How much of the run a site takes: 10 %, 5 % and 1 % are the steps.
typedef enum { HEAT_COOL, HEAT_WARM, HEAT_HOT, HEAT_HOTTEST } Heat;
Heat site_heat(const Site *site);
// "cool", "warm", "hot", "hottest".
const char *heat_name(Heat heat);
// For the end of its line: "#1 7.74 s, 32.7%". A loop has no rank, and an estimate has a "~".
const char *site_label(Arena *arena, const Site *site);
// A site's self-sufficient line: rank, title, time, share and main hint.
const char *site_headline(Arena *arena, const Hotspots *hotspots, const Site *site);
// "7.74 s on the slowest of 192 threads, 32.7% of CPU time".
const char *site_figures_text(Arena *arena, const Hotspots *hotspots, const Site *site);
// "gcc 7.74 s, clang 6.10 s", or the ends of a scalability series. NULL with one run.
const char *site_runs_text(Arena *arena, const Hotspots *hotspots, const Site *site);
// Why the place or the figures need care: inferred, with the evidence, or edited. Else NULL.
const char *site_caveat(Arena *arena, const Site *site);
// Among the hints of the site and its shown loops, the first with the largest gain, or NULL.
const Hint *site_main_hint(const Site *site);

// From 1, in that unit.
unsigned position_column(const SourceFile *file, Position position, ColumnUnit unit);
// The part of the range that is on its first line. Never empty, unless that line ends there.
Range range_first_line(const SourceFile *file, Range range);

typedef enum {
    FINDING_HOTSPOT,
    FINDING_LOOP,
    FINDING_HINT,
    FINDING_WHOLE_RUN,
    FINDING_PLACE, // the evidence for an inferred place
} FindingKind;

// One entry of a flat list of diagnostics.
typedef struct {
    FindingKind kind;
    const Site *site;    // for a whole-run finding, the first that it is about, else hotspot #1
    const Hint *hint;    // NULL for a hotspot, loop or place
    const char *rule;    // the hint's, "hotspot", "hot-loop" or "place"
    Range range;         // in the site's file, on one line
    const char *message; // valid UTF-8 on one line
} Finding;
typedef ARRAY(Finding) Findings;

// What is shown, in reading order: it starts with hotspot #1, and each hotspot is followed by its
// hints and loops. Every list of diagnostics is made from this one.
Findings findings_list(Arena *arena, const Hotspots *hotspots);
