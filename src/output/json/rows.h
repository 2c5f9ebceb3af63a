// The part of the JSON document that makes it a report for later runs.
#pragma once

#include "ovannotate/base/json.h"
#include "ovannotate/base/table.h"
#include "ovannotate/model/hotspots.h"

// Whether a row is stored: not at all, with its shown site or unplaced entry, or under `hidden`.
typedef enum { ROW_LEFT_OUT, ROW_SHOWN, ROW_HIDDEN } RowPresence;

typedef struct {
    Arena *arena;
    const Hotspots *hotspots;
    const Profile *profile;
    const char **run_names;    // in valid UTF-8
    const char **fingerprints; // by site id
    RowPresence *presence;     // by row index
    Strings options;           // each compiler command once
    Table option_numbers;      // from a command to its index in `options`, plus 1
} Document;

// Beside what is shown, the file needs the small loops that its figures add up from, and every
// row that one of its rows refers to.
RowPresence *choose_rows(Arena *arena, const Hotspots *hotspots);
// One row, frozen.
json_object *row_value(Document *document, const Row *row);
// Sets `rows` to those of the site's rows that are stored.
void add_rows(Document *document, json_object *object, const Site *site);
// What a later run needs to find the construct again.
void add_place(Arena *arena, json_object *object, const Site *site);
// Sets `hidden` to the rows that are stored but not shown, grouped by their site.
void add_hidden(Document *document, json_object *root);
