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

// Returns NULL and records an error if the file is no binary, or this build has no libdw. A binary
// without debug information opens with a warning, and places no row.
Binary *binary_open(Context *context, const char *path);

// Returns a place for each of the profile's rows, by its index. `path` is NULL for loops, and for
// rows that the binary cannot place. A row gets a place only if this binary is the one that was
// profiled in one of the row's runs. A binary that fits no run gets a warning.
BinaryPlace *binary_place_rows(Context *context, const Binary *binary, const Profile *profile);
