// The profiled executable or library: its symbols and their places, from the debug information.
#pragma once

#include "ovannotate/model/profile.h"

typedef struct Binary Binary;

typedef struct {
    const char *path; // as the compiler recorded it, made absolute with its working folder
    // Of an outlined region: its directive's line, or the nearest that the compiler kept. Of a
    // function: its name's.
    unsigned line;
} BinaryPlace;

// NULL, with a failure, when the file is no binary or this build has no libdw. One without debug
// information opens, with a warning, and places nothing.
Binary *binary_open(Context *context, const char *path);

// For each of the profile's rows, its place; `path` is NULL for loops and for rows that the binary
// does not settle. A row is only answered for when this binary is the one that was profiled in a
// run that has the row. A binary that fits no run gets a warning.
BinaryPlace *binary_place_rows(Context *context, const Binary *binary, const Profile *profile);
