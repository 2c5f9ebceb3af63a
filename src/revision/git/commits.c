// Three commits may hold the profiled text: the last before the run, the first after it, which has
// the edits that were not committed yet, and HEAD. The reflog tells what this checkout held at the
// time. A clone that is younger than the run has only the dates of the commits to go by.
#include "commits.h"

#include "git.h"

#include "ovannotate/base/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *head, *before, *after; // each may be NULL
} Neighbours;

// `format` makes git print "HASH {TIME" for each commit, newest first, with anything before the
// brace.
static Neighbours read_log(Arena *arena, const char *repository, const char *walk,
                           const char *format, time_t run)
{
    GitResult log = git_run(arena, (GitCall){repository, .offline = true},
                            GIT_WORDS("log", walk, "--no-show-signature", "--max-count=2000",
                                      "--date=unix", format, "HEAD", "--"));
    Neighbours found = {0};
    char *rest = log.status ? NULL : arena_strdup(arena, log.output.bytes);
    for (char *line; !found.before && (line = strsep(&rest, "\n")) && strchr(line, '{');) {
        bool earlier = strtoll(strchr(line, '{') + 1, NULL, 10) <= run;
        const char *hash = arena_strndup(arena, line, strcspn(line, " "));
        found.head = found.head ? found.head : hash;
        *(earlier ? &found.before : &found.after) = hash;
    }
    return found;
}

static void add_commit(Arena *arena, Commits *commits, const Neighbours *found, const char *hash,
                       bool checked_out)
{
    const char *name = same_string(hash, found->head) ? "HEAD" : hash;
    ARRAY_EACH (commit, commits)
        if (same_string(commit->name, name))
            return;
    if (hash)
        ARRAY_PUSH(arena, commits, (Commit){name, checked_out || same_string(name, "HEAD")});
}

void commits_around(Arena *arena, const char *repository, time_t run, Commits *commits)
{
    Neighbours found = read_log(arena, repository, "--walk-reflogs", "--format=%h %gd", run);
    if (found.before)
        add_commit(arena, commits, &found, found.before, true);
    else
        found = read_log(arena, repository, "--first-parent", "--format=%h {%ct", run);
    add_commit(arena, commits, &found, found.head, true);
    add_commit(arena, commits, &found, found.before, false);
    add_commit(arena, commits, &found, found.after, false);
}
