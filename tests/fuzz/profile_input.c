#include "profile_input.h"

#include "ovannotate/read/read.h"

#include "../read/profile_rules.h"
#include "ovannotate/base/files.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char folder[PATH_MAX / 2];

static _Noreturn void fail(const char *cause)
{
    fprintf(stderr, "%s\n", cause);
    abort();
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

// Valid until the next call.
static char *path_of(const char *name)
{
    static char path[PATH_MAX];
    if (!*folder) {
        const char *parent = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/ovannotate-fuzz-XXXXXX", parent ? parent : "/tmp");
        if (!mkdtemp(folder) || atexit(remove_folder) != 0)
            fail("cannot make a temporary folder");
    }
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

void input_write(const char *name, const uint8_t *data, size_t size)
{
    char *path = path_of(name);
    for (char *slash = path + strlen(folder); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
        fail("cannot write the input");
}

const char *input_path(const char *name)
{
    return path_of(name);
}

void input_remove(const char *name)
{
    remove(path_of(name));
}

void input_check(const char *name)
{
    Context context = {.arena = arena_create()};
    Strings paths = {0};
    ARRAY_PUSH(context.arena, &paths, path_of(name));
    const Profile *profile = profile_read(&context, &paths);
    if (!profile == !context.error.cause)
        fail("there must be either a profile or a cause");
    const char *broken = profile ? profile_broken_rule(profile) : NULL;
    if (broken)
        fail(broken);
    arena_destroy(context.arena);
}
