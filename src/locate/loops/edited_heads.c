// What an edit means for the heads, and the one sign of an edit that does not come from the lines:
// the time at which the file was written.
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

static bool is_edited(const Placing *placing, const SourceFile *file)
{
    return placing->other_version || table_find(&placing->edited_files, &file, sizeof file);
}

// Whether a loop of the head's file has no place, and the head's construct holds no other.
static bool lost_its_loops(const RowGroup *group)
{
    bool lost = false, kept = false;
    ARRAY_EACH (loop, &group->loops) {
        lost |= !loop->construct && loop->file == group->head->construct->file;
        kept |= loop->construct && construct_holds(group->head->construct, loop->construct);
    }
    return lost && !kept;
}

// A function's name survives an edit. The lines that chose among its variants do not, and neither
// does a region's number, once a directive is added or deleted.
void review_edited_head(Placing *placing, RowGroup *group)
{
    Placement *head = group->head;
    if (!head->construct || (group->given && !group->from_binary))
        return;
    bool edited = is_edited(placing, head->construct->file),
         by_name = group->kind == SITE_FUNCTION && group->function && !group->from_binary;
    if (group->lines_moved && group->variants.count > 1)
        refuse_among_definitions(placing, group, &group->variants);
    else if (edited && group_looks_outlined(placing, group) &&
             (lost_its_loops(group) || group->misnumbered))
        refuse(head, UNPLACED_CHANGED,
               arena_printf(placing->arena,
                            "%s has changed since the run, and no directive in it is clearly this "
                            "region; use --profiled-at or --map",
                            head->construct->file->path));
    else if (edited && !by_name && !head->inferred)
        place_group(placing, group, group->kind, head->construct, head->evidence,
                    "the sources have changed since the run");
}
