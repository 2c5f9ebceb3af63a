// Runs git, without a shell.
#pragma once

#include "ovannotate/base/context.h"
#include "ovannotate/base/files.h"

#define GIT_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    const char *folder;
    const char *index; // to use in place of the repository's, or NULL
    Bytes input;
    bool offline; // a partial clone fails where it would fetch, through programs that it names
} GitCall;

typedef struct {
    int status; // -1 when git did not run to its end
    Bytes output;
    const char *complaint; // NULL when the status is 0
} GitResult;

GitResult git_run(Arena *arena, GitCall call, const char *const *words);
// The output's first line, or NULL when git fails.
const char *git_ask(Arena *arena, const char *folder, const char *const *words);
// False, with git's complaint as the failure, unless the status is 0.
bool git_require(Context *context, GitCall call, const char *const *words, Bytes *output);

// A private copy of the repository's index, deleted with the arena. NULL on failure.
const char *git_copy_index(Context *context, const char *repository);
