// Reads a file's hunks from `git diff --unified=0`:
//
//     @@ -12,3 +14,2 @@    lines 14 and 15 are new                first 14, count 2
//     @@ -20 +20,0 @@      a line was deleted after line 20       first 21, count 0
#include "hunks.h"

#include "git.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Reads the "+14,2" of a hunk's header. Git leaves out a count of 1.
static Hunk parse_range(const char *line)
{
    char *end;
    Hunk hunk = {.first = (unsigned)strtoul(strchrnul(line, '+'), &end, 10), .count = 1};
    if (*end == ',')
        hunk.count = (unsigned)strtoul(end + 1, NULL, 10);
    hunk.first += hunk.count == 0;
    return hunk;
}

static bool is_pragma(const char *line)
{
    static const char *const STARTS[] = {"#pragma", "_Pragma", "!$omp", "c$omp", "!dir$", "!gcc$"};
    line += strspn(line, " \t");
    for (size_t i = 0; i < COUNT_OF(STARTS); i++)
        if (strncasecmp(line, STARTS[i], strlen(STARTS[i])) == 0)
            return true;
    return false;
}

static void parse_patch(Arena *arena, Bytes patch, Hunks *hunks)
{
    bool removes_pragma = false;
    const char *end = patch.bytes + patch.length, *newline;
    for (const char *line = patch.bytes; (newline = memchr(line, '\n', (size_t)(end - line)));
         line = newline + 1) {
        if (starts_with(line, "@@ ")) {
            ARRAY_PUSH(arena, hunks, parse_range(line));
            removes_pragma = false;
        } else if (hunks->count && (*line == '-' || *line == '+')) {
            removes_pragma = *line == '-' ? is_pragma(line + 1) : removes_pragma;
            hunks->items[hunks->count - 1].ends_in_pragma = removes_pragma || is_pragma(line + 1);
        }
    }
}

bool hunks_read(Context *context, const Change *change, Hunks *hunks)
{
    *hunks = (Hunks){0};
    if (!change->old_path) {
        ARRAY_PUSH(context->arena, hunks, (Hunk){1, UINT_MAX - 1});
        return true;
    }
    // Git's defaults, spelled out against the user's configuration: review services show that diff.
    Bytes patch;
    if (!git_require(context, (GitCall){change->repository},
                     GIT_WORDS("diff", "--no-ext-diff", "--no-textconv", "--no-color", "--text",
                               "--unified=0", "--inter-hunk-context=0", "--diff-algorithm=myers",
                               "--indent-heuristic", "-O/dev/null", change->blob, "--",
                               change->new_path),
                     &patch))
        return false;
    parse_patch(context->arena, patch, hunks);
    return true;
}
