// A small git history to edit: app/kernel.c and app/main.c, tagged "profiled", and their report.
#pragma once

#include "support.h"

#define GIT(...) \
    RUN("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", __VA_ARGS__)

// The report's loops, which `sites` lists by id:
//   1  kernel.c:3    in the function smooth (line 1)
//   2  kernel.c:6    its neighbour, with the same header
//   3  kernel.c:15   in the region of multiply (line 14)
//   4  kernel.c:17   inside loop 3
void history_start(void);
// Keeps the user's own git configuration and repositories out of the test.
void isolate_git(void);
void commit_all(void);
// Replaces the first occurrence, which must exist.
void edit(const char *path, const char *from, const char *to);

#define HOT_LOOP                          \
    "    for (int i = 0; i < n; i++) {\n" \
    "        y[i] = 0.5 * x[i] + y[i];\n" \
    "    }\n"
#define NEIGHBOUR                         \
    "    for (int i = 0; i < n; i++) {\n" \
    "        x[i] = 0.5 * y[i] + x[i];\n" \
    "    }\n"

// Runs ovannotate on the report, with these options.
#define ANALYSE(...) OVANNOTATE_JSON("report.txt", __VA_ARGS__)
// "path:line" of the site with that loop, with "*" if it was edited; else why it is unplaced, or
// "hidden".
const char *loop_place(json_object *result, int loop_id);
// The same for a function's row.
const char *row_place(json_object *result, const char *name);
