// Whose code a row is.
#pragma once

#include "ovannotate/model/profile.h"

typedef enum {
    ORIGIN_APPLICATION,
    ORIGIN_SHARED_LIBRARY, // which may be the application's own
    ORIGIN_SYSTEM,
    ORIGIN_OPENMP,
    ORIGIN_MPI,
} Origin;

Origin row_origin(const Row *row);
// Whether its name is that of a thread that waits, such as sched_yield.
bool row_is_waiting(const Row *row);

// Whether a row's module is named like a shared library.
bool is_shared_library(const char *module);
