// Starts git with fixed settings and a cleaned environment, so that the user's configuration
// changes no answer and no program that a checkout names is run, and collects what it prints.
#include "git.h"

#include "ovannotate/base/temporary.h"
#include "ovannotate/base/words.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAM_COUNT = 3, MOST_COMPLAINT_CHARACTERS = 300 };
static const size_t MOST_OUTPUT_BYTES = SIZE_MAX / 4;

// Git reads paths as they are, and neither writes to the repository nor starts a monitor or hook.
static const char *const FIXED_WORDS[] = {
    "git",
    "--no-pager",
    "--no-optional-locks",
    "--literal-pathspecs",
    "-c",
    "core.fsmonitor=",
    "-c",
    "core.hooksPath=/dev/null",
    "-c",
    "core.splitIndex=false",
    "-c",
    "diff.autoRefreshIndex=false",
};

// Hooks set the first four for their own repository and folder. The others change git's answers.
static const char *const DROPPED_VARIABLES[] = {
    "GIT_DIR=",       "GIT_WORK_TREE=",      "GIT_INDEX_FILE=",       "GIT_PREFIX=",
    "GIT_DIFF_OPTS=", "GIT_GLOB_PATHSPECS=", "GIT_NOGLOB_PATHSPECS=", "GIT_ICASE_PATHSPECS=",
    "GIT_CONFIG=",
};

// Those of our commands that read the working tree's files, and so would run filters on them.
static const char FILTERING_COMMANDS[] = "diff diff-index update-index";

static Strings command_line(Arena *arena, const char *folder, const Strings *settings,
                            const char *const *words)
{
    Strings line = {0};
    for (size_t i = 0; i < COUNT_OF(FIXED_WORDS); i++)
        ARRAY_PUSH(arena, &line, FIXED_WORDS[i]);
    ARRAY_EACH (setting, settings) {
        ARRAY_PUSH(arena, &line, "-c");
        ARRAY_PUSH(arena, &line, *setting);
    }
    ARRAY_PUSH(arena, &line, "-C");
    ARRAY_PUSH(arena, &line, folder);
    for (; *words; words++)
        ARRAY_PUSH(arena, &line, *words);
    ARRAY_PUSH(arena, &line, NULL);
    return line;
}

static Strings environment(Arena *arena, GitCall call)
{
    Strings variables = {0};
    for (char **variable = environ; *variable; variable++) {
        bool dropped = call.offline && starts_with(*variable, "GIT_ALLOW_PROTOCOL=");
        for (size_t i = 0; i < COUNT_OF(DROPPED_VARIABLES); i++)
            dropped |= starts_with(*variable, DROPPED_VARIABLES[i]);
        if (!dropped)
            ARRAY_PUSH(arena, &variables, *variable);
    }
    if (call.index)
        ARRAY_PUSH(arena, &variables, arena_printf(arena, "GIT_INDEX_FILE=%s", call.index));
    if (call.offline)
        ARRAY_PUSH(arena, &variables, "GIT_ALLOW_PROTOCOL=");
    ARRAY_PUSH(arena, &variables, NULL);
    return variables;
}

// Returns 0 or an errno.
static int spawn_and_wait(const Strings *line, const Strings *variables, const int *streams,
                          int *status)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < STREAM_COUNT; i++)
        posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    pid_t child;
    int error = posix_spawnp(&child, "git", &actions, NULL, (char *const *)line->items,
                             (char *const *)variables->items);
    posix_spawn_file_actions_destroy(&actions);
    while (!error && waitpid(child, status, 0) < 0)
        error = errno == EINTR ? 0 : errno;
    return error;
}

static int read_back(Arena *arena, int stream, Bytes *content)
{
    return lseek(stream, 0, SEEK_SET) < 0 ? errno
                                          : stream_read(arena, stream, MOST_OUTPUT_BYTES, content);
}

static GitResult run_with(Arena *arena, GitCall call, const Strings *settings,
                          const char *const *words)
{
    // Files in memory, unlike pipes, cannot fill up while the other side waits.
    int streams[STREAM_COUNT], error = 0, status = 0;
    for (int i = 0; i < STREAM_COUNT; i++)
        if ((streams[i] = memfd_create("git", MFD_CLOEXEC)) < 0)
            error = errno;
    if (!error && call.input.length &&
        pwrite(streams[0], call.input.bytes, call.input.length, 0) < 0)
        error = errno;

    Strings line = command_line(arena, call.folder, settings, words);
    Strings variables = environment(arena, call);
    Bytes output = {""}, said = {""};
    error = error ? error : spawn_and_wait(&line, &variables, streams, &status);
    error = error ? error : read_back(arena, streams[STDOUT_FILENO], &output);
    error = error ? error : read_back(arena, streams[STDERR_FILENO], &said);
    for (int i = 0; i < STREAM_COUNT; i++)
        if (streams[i] >= 0)
            close(streams[i]);

    if (error)
        return (GitResult){-1, output, arena_printf(arena, "cannot run git: %s", strerror(error))};
    if (status == 0)
        return (GitResult){0, output, NULL};
    const char *reason = one_line(arena, said.bytes, said.length, MOST_COMPLAINT_CHARACTERS);
    return (GitResult){WIFEXITED(status) ? WEXITSTATUS(status) : -1, output,
                       arena_printf(arena, "git %s failed: %s", words[0], reason)};
}

// Git has no switch for all filters, so each of their settings is emptied. False when one cannot
// be.
static bool switch_filters_off(Arena *arena, const char *folder, Strings *settings)
{
    GitResult listed =
        run_with(arena, (GitCall){folder}, settings,
                 GIT_WORDS("config", "-z", "--name-only", "--get-regexp", "^filter\\."));
    const char *end = listed.output.bytes + listed.output.length;
    for (const char *name = listed.output.bytes; name < end; name += strlen(name) + 1) {
        if (strchr(name, '='))
            return false;
        ARRAY_PUSH(arena, settings, arena_printf(arena, "%s=", name));
    }
    return listed.status == 0 || listed.status == 1; // 1: there is none
}

GitResult git_run(Arena *arena, GitCall call, const char *const *words)
{
    Strings settings = {0};
    if (word_in(words[0], FILTERING_COMMANDS) && !switch_filters_off(arena, call.folder, &settings))
        return (GitResult){
            -1, {""}, "git's configuration has a filter that cannot be switched off"};
    return run_with(arena, call, &settings, words);
}

const char *git_ask(Arena *arena, const char *folder, const char *const *words)
{
    GitResult result = git_run(arena, (GitCall){folder, .offline = true}, words);
    const char *line = result.output.bytes;
    return result.status ? NULL : arena_strndup(arena, line, strcspn(line, "\n"));
}

bool git_require(Context *context, GitCall call, const char *const *words, Bytes *output)
{
    GitResult result = git_run(context->arena, call, words);
    *output = result.output;
    return !result.status || context_fail(context, call.folder, 0, "%s", result.complaint);
}

static void close_temporary(void *folder)
{
    temporary_close(folder);
}

// The copy keeps the original's time, by which git knows which entries it must not trust.
static bool copy_with_time(Arena *arena, const char *from, const char *to)
{
    struct stat status;
    Bytes content;
    if (stat(from, &status) != 0)
        return errno == ENOENT;
    if ((errno = file_read(arena, from, MOST_OUTPUT_BYTES, &content)))
        return false;
    FILE *file = fopen(to, "wbe");
    if (!file)
        return false;
    bool written = fwrite(content.bytes, 1, content.length, file) == content.length;
    const struct timespec times[] = {status.st_atim, status.st_mtim};
    return fclose(file) == 0 && written && utimensat(AT_FDCWD, to, times, 0) == 0;
}

const char *git_copy_index(Context *context, const char *repository)
{
    Arena *arena = context->arena;
    const char *index = git_ask(arena, repository, GIT_WORDS("rev-parse", "--git-path", "index"));
    TemporaryFolder *folder = ARENA_NEW(arena, TemporaryFolder);
    *folder = temporary_open(arena);
    arena_defer(arena, close_temporary, folder);
    // git runs in another folder.
    const char *resolved = folder->path ? path_resolve(arena, folder->path) : NULL;
    if (index && resolved) {
        const char *copy = path_join(arena, resolved, "index");
        if (copy_with_time(arena, path_join(arena, repository, index), copy))
            return copy;
    }
    context_fail(context, getenv("TMPDIR"), 0, "cannot make a temporary copy of git's index: %s",
                 strerror(errno));
    return NULL;
}
