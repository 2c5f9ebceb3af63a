// The words in MAQAO's cells: tree markers, loop labels and categories.
#pragma once

#include "reading.h"

typedef enum { MARKER_NONE, MARKER_LEAF, MARKER_BRANCH, MARKER_OPEN_BRANCH } Marker;

// Takes the marker from before a name, and the "+" or "-" button from after it, in place.
char *label_strip_marker(char *label, Marker *marker);

// "Loop 12 - kernel.c:15-16 - exec [...]"
typedef struct {
    long id;
    const char *file, *module; // not terminated
    size_t file_length, module_length;
    unsigned first_line, last_line;
    bool scattered;
} LoopLabel;

// Whether the name starts like a loop's, with or without a marker.
bool label_is_loop(const char *label);
// Splits a name for which label_is_loop() holds. False if it lacks " - PLACE - MODULE". The place
// is empty for a loop without debug information.
bool label_parse_loop(const char *label, LoopLabel *loop);
// Copies the label's id, file and lines to the loop's row.
void label_apply(Reading *reading, const LoopLabel *label, Row *loop);

// "FILE:A-B" or "FILE:A" in the first `length` bytes. Returns the length of FILE, or 0.
size_t label_parse_range(const char *text, size_t length, unsigned *first, unsigned *last);

// The category with the largest share in a cell such as "Exe (%): 2.00 OMP (%): 98.00".
Category category_of_shares(const char *shares);
