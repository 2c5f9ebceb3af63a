// Work that may crash, hang or eat all memory, done in processes of its own.
#pragma once

#include "ovannotate/base/context.h"

// Runs in a copy of this process, so it may read all that `data` leads to, and what it changes
// there is lost. What it allocates from `arena` is kept, at the same addresses, as long as the
// context's arena. So the result may be any structure of pointers into the two.
typedef void *WorkerTask(Arena *arena, size_t index, void *data);

typedef struct {
    void *value;         // what the task returned; NULL after a failure
    const char *failure; // such as "crashed" or "took more than 20 s"; else NULL
} WorkerResult;

// Runs task(arena, index, data) for each index below `count`, and gives the results by index. No
// other thread may be running. The workers are gone when this returns, or when this process dies.
//
// A task may compute for 20 s, be blocked for as long, and take 2,048 MB. The variables
// OVANNOTATE_PARSE_SECONDS and OVANNOTATE_PARSE_MEGABYTES set other limits.
WorkerResult *workers_run(Context *context, const char *activity, size_t count, WorkerTask *task,
                          void *data);
