// What the parts of the page's data share while it is built. script/data.d.ts lists the fields.
#pragma once

#include "ovannotate/output/output.h"
#include "source.h"
#include "values.h"

typedef struct {
    Arena *arena;
    PageSources sources;
    // The results for different runs have much in common. It is stored once, and they give its
    // index.
    Pool places, advice, fixes, iterations, threads, rows;
} Page;

// One result, while it is built.
typedef struct {
    Page *page;
    const Hotspots *hotspots;
    const char **fingerprints; // by site id
    size_t *positions;         // by site id: its index among the shown sites
} PageResult;

json_object *page_data(Arena *arena, const Output *output);
json_object *page_site(const PageResult *result, const Site *site);
// `site` is NULL for a finding.
json_object *page_hint(const PageResult *result, const Site *site, const Hint *hint);
json_object *page_unplaced(const PageResult *result, const Unplaced *unplaced);
