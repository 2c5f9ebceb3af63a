// What every stage is handed: the run's arena, and a place for what goes wrong. No stage prints or
// exits, because the language server runs the same code for hours.
#pragma once

#include "ovannotate/base/array.h"

typedef struct {
    const char *file; // NULL when no file is at fault
    unsigned line;    // 0 when no line is
    const char *cause;
} Problem;

// What to do while worker processes run. `work` is called about 20 times a second, and must start
// no workers itself. When it returns false, they are given up.
typedef struct {
    bool (*work)(void *data);
    void *data;
} Meanwhile;

typedef struct {
    Arena *arena;
    unsigned jobs; // threads to work with; 0 is one for each processor
    ARRAY(Problem) warnings;
    Problem error; // `cause` is NULL until something fails
    // Optional. Called as parallel work advances, by one thread at a time.
    void (*progress)(const char *activity, size_t done, size_t total);
    Meanwhile meanwhile; // optional
} Context;

// A context that works like this one, but has warnings and an error of its own, and no progress.
Context context_apart(const Context *context);
// The positive number in that environment variable, or else `otherwise`.
double limit_from_environment(const char *variable, double otherwise);

// Records the first failure only. Returns false, for `return context_fail(...)`.
PRINTF_LIKE(4)
bool context_fail(Context *context, const char *file, unsigned line, const char *format, ...);
PRINTF_LIKE(4)
void context_warn(Context *context, const char *file, unsigned line, const char *format, ...);
// "report.txt, line 12: cause" on one line. Editors would take file:12: for a place to jump to.
const char *problem_text(Arena *arena, const Problem *problem);

// Calls work(arena, index, data) for each index below `count`, on several threads. The arena
// is the thread's own and lives as long as the context's. `work` must leave the context alone:
// store results by index and report them afterwards, so that no output depends on the threads.
typedef void ParallelWork(Arena *arena, size_t index, void *data);
void parallel_for(Context *context, const char *activity, size_t count, ParallelWork *work,
                  void *data);
// How many threads to work with: `jobs`, or else the number of processors, up to a limit.
unsigned context_jobs(const Context *context);
// How many threads or workers to start for that many tasks.
size_t context_jobs_for(const Context *context, size_t tasks);
