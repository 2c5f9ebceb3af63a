// A private folder under $TMPDIR that does not outlive this process, however that ends.
#pragma once

#include "ovannotate/base/arena.h"

#include <sys/types.h>

typedef struct {
    const char *path; // NULL when none could be made
    pid_t remover;
    int pipe;
} TemporaryFolder;

// No other thread may be running.
TemporaryFolder temporary_open(Arena *arena);
// Removes the folder with the files in it.
void temporary_close(TemporaryFolder *folder);
