// Files and private folders under $TMPDIR that do not outlive this process, however that ends.
#pragma once

#include "ovannotate/base/arena.h"

#include <stdio.h>
#include <sys/types.h>

typedef struct {
    const char *path; // NULL when none could be made
    pid_t remover;
    int pipe;
} TemporaryFolder;

// An open file without a name, or NULL with errno set. tmpfile() would ignore $TMPDIR, and a
// cluster's /tmp is often too small for a recording.
FILE *temporary_file(Arena *arena);

// No other thread may be running.
TemporaryFolder temporary_open(Arena *arena);
// Removes the folder with the files in it.
void temporary_close(TemporaryFolder *folder);
