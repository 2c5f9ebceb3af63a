// Memory that this process and those that it forks later all see at the same addresses.
#pragma once

#include "ovannotate/base/arena.h"

typedef struct SharedMemory SharedMemory;

// Reserves addresses, which take memory only once they are used. It lives as long as `owner`.
// NULL when there are none to be had.
SharedMemory *shared_memory_open(Arena *owner);
// Zeroed bytes, or NULL when all are taken. Any of the processes may call it.
void *shared_memory_take(SharedMemory *memory, size_t bytes);
// Gives back the addresses that were not taken.
void shared_memory_trim(SharedMemory *memory);

// An arena whose blocks come from there.
Arena *arena_create_shared(SharedMemory *memory);
