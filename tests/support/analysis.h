// Runs the analysis on a made-up report and the sources in the scratch folder.
#pragma once

#include "support.h"

#include "ovannotate/model/hotspots.h"

// Writes a report from rows of the form "name;module;coverage;max;threads;deviation", in a run of
// 10 s on 8 threads. Fields may be left off the end: a row then has 10% of the run, is balanced
// over all threads, and is the executable's.
void write_report(const char *path, const char *const *rows);
#define REPORT(...) write_report("report.txt", WORDS(__VA_ARGS__))

// NULL when the analysis fails.
Hotspots *try_analysis(const char *const *arguments);
Hotspots *require_analysis(const char *const *arguments);
#define ANALYSE(...) require_analysis(WORDS(__VA_ARGS__))

// The site that holds a row, counted from 0 over all reports, or NULL.
const Site *site_of_row(const Hotspots *hotspots, size_t row);
const Unplaced *unplaced_row(const Hotspots *hotspots, size_t row);
// Each row's "path:line", with "?" when it is inferred, or the reason why it has no place.
const char *places_of(const Hotspots *hotspots);
#define assert_places(expected, ...)                                                          \
    assert_string_equal(places_of(ANALYSE("report.txt", "--all", "--no-hints", __VA_ARGS__)), \
                        expected)
