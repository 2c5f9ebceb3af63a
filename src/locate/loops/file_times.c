// Tells an edited file by the time at which it was written.
#include "placing.h"

#include <string.h>
#include <sys/stat.h>

enum {
    MOST_SAMPLES = 63,
    CHECKOUT_SECONDS = 10, // files that were written within this time came together
};

static time_t written_at(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_mtime : 0;
}

static int by_time(const void *a, const void *b)
{
    return COMPARE(*(const time_t *)a, *(const time_t *)b);
}

// When the oldest quarter of the file's neighbours was written, going by a sample. Those are the
// files of its folder, since a submodule may come later than the rest, or the tree's if it is
// alone.
static time_t checkout_time(Placing *placing, const SourceFile *file)
{
    const char *folder = path_folder(placing->arena, file->location);
    time_t *known =
        TABLE_ENTRY(placing->arena, &placing->checkout_times, time_t, folder, strlen(folder));
    if (*known)
        return *known;
    size_t length = (size_t)(path_base_name(file->location) - file->location), count = 0;
    const SourceFiles *all = tree_files(placing->tree);
    SourceFiles files = {0};
    ARRAY_EACH (other, all)
        if ((*other)->language != LANGUAGE_OTHER &&
            strncmp((*other)->location, file->location, length) == 0)
            ARRAY_PUSH(placing->arena, &files, *other);
    files = files.count > 1 ? files : *all;
    time_t times[MOST_SAMPLES] = {0};
    for (size_t i = 0; i < files.count; i += 1 + files.count / MOST_SAMPLES)
        times[count++] = written_at(files.items[i]->location);
    array_sort(times, count, sizeof *times, by_time);
    return *known = times[count / 4];
}

// False when the caller has put another text in its place, such as that of an earlier revision.
static bool is_as_on_disk(const SourceFile *file)
{
    Arena *scratch = arena_create();
    Bytes disk;
    bool same = file_read(scratch, file->location, SOURCE_MOST_BYTES, &disk) == 0 &&
                disk.length == file->content.length &&
                memcmp(disk.bytes, file->content.bytes, disk.length) == 0;
    arena_destroy(scratch);
    return same;
}

bool was_written_since(Placing *placing, const SourceFile *file, const Row *row)
{
    time_t written = written_at(file->location),
           profiled = written_at(placing->profile->reports.items[row->report].path);
    return profiled && written > profiled &&
           written > checkout_time(placing, file) + CHECKOUT_SECONDS && is_as_on_disk(file);
}
