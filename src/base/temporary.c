// A signal handler cannot clean up after SIGKILL, so a small process does it. It waits on a pipe,
// which closes when this process and the workers that it forked are dead.
#include "ovannotate/base/temporary.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void remove_folder(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
    rmdir(path);
}

static _Noreturn void remove_when_closed(const char *path, const int ends[2])
{
    char byte;
    close(ends[1]);
    while (read(ends[0], &byte, 1) > 0) {
    }
    remove_folder(path);
    _exit(0);
}

// The remover is deaf to Ctrl-C, and leaves the process group, which may be killed as a whole.
static TemporaryFolder start_remover(const char *path)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return (TemporaryFolder){0};
    pid_t remover = fork();
    if (remover == 0)
        remove_when_closed(path, ends);
    close(ends[0]);
    if (remover < 0) {
        close(ends[1]);
        return (TemporaryFolder){0};
    }
    setpgid(remover, remover);
    return (TemporaryFolder){path, remover, ends[1]};
}

static char *name_template(Arena *arena)
{
    const char *parent = getenv("TMPDIR");
    return arena_printf(arena, "%s/ovannotate-XXXXXX", parent && *parent ? parent : "/tmp");
}

FILE *temporary_file(Arena *arena)
{
    char *path = name_template(arena);
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    unlink(path);
    return fdopen(descriptor, "w+");
}

TemporaryFolder temporary_open(Arena *arena)
{
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    const char *path = mkdtemp(name_template(arena));
    TemporaryFolder folder = path ? start_remover(path) : (TemporaryFolder){0};
    if (path && !folder.path)
        rmdir(path);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return folder;
}

void temporary_close(TemporaryFolder *folder)
{
    if (!folder->path)
        return;
    // The pipe may stay open, in the remover of a later folder.
    remove_folder(folder->path);
    kill(folder->remover, SIGKILL);
    close(folder->pipe);
    while (waitpid(folder->remover, NULL, 0) < 0 && errno == EINTR) {
    }
    *folder = (TemporaryFolder){0};
}
