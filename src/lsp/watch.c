// A stamp is a hash of a file's inode, size and time of change. An experiment folder's stamp
// combines those of its main tables, and a folder of ranks those of its recordings.
#include "watch.h"

#include "ovannotate/base/files.h"
#include "ovannotate/base/text.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

// What makes a folder an experiment. Its thousands of other files are too many to poll.
static const char tables[] = "{fcts_and_loops.html,lprof_{functions,loops}.csv,"
                             "RESULTS/*/{fcts_and_loops,functions}.html,"
                             "shared/lprof*/lprof_{functions,loops}.csv}";

// Where perf and `ovannotate record` write unless they are told otherwise.
static const char default_recordings[] = "{,*/}{perf.data,perf-ranks}";

uint64_t stamp_mix(uint64_t stamp, uint64_t value)
{
    return (stamp ^ value ^ (stamp >> 32)) * 0x100000001B3;
}

uint64_t file_stamp(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    uint64_t stamp = stamp_mix(stamp_mix(1, status.st_ino), (uint64_t)status.st_size);
    return stamp_mix(stamp_mix(stamp, (uint64_t)status.st_mtim.tv_sec),
                     (uint64_t)status.st_mtim.tv_nsec);
}

// The paths in the folder that match a glob pattern.
static Strings find_in(Arena *arena, const char *folder, const char *pattern)
{
    Text escaped = {.arena = arena};
    for (; *folder; folder++)
        text_addf(&escaped, "%s%c", strchr("\\*?[]{},", *folder) ? "\\" : "", *folder);
    text_addf(&escaped, "/%s", pattern);
    Strings paths = {0};
    glob_t found = {0};
    if (glob(text_string(&escaped), GLOB_BRACE, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            ARRAY_PUSH(arena, &paths, arena_strdup(arena, found.gl_pathv[i]));
    globfree(&found);
    return paths;
}

uint64_t reports_stamp(Arena *arena, const Strings *reports)
{
    uint64_t stamp = reports->count;
    ARRAY_EACH (report, reports) {
        if (!is_folder(*report)) {
            stamp = stamp_mix(stamp, file_stamp(*report));
            continue;
        }
        Strings files =
            find_in(arena, *report, arena_printf(arena, "{%s,functions.html,*.data}", tables));
        ARRAY_EACH (file, &files)
            stamp = stamp_mix(stamp, file_stamp(*file));
    }
    return stamp;
}

// perf fills in the length of the samples when it ends. A recording from a pipe has no such field.
static bool lacks_its_length(const char *path)
{
    struct {
        char magic[8];
        uint64_t size, event_size, events[2], samples_start, samples_length;
    } header;
    FILE *file = is_regular_file(path) ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    size_t length = fread(&header, 1, sizeof header, file);
    fclose(file);
    if (length < sizeof header)
        return !length && ends_with(path, ".data");
    return memcmp(header.magic, "PERFILE2", sizeof header.magic) == 0 &&
           header.size >= sizeof header && !header.samples_length;
}

bool report_is_being_recorded(Arena *arena, const char *report)
{
    Strings ranks = find_in(arena, report, "*.data");
    ARRAY_EACH (rank, &ranks)
        if (lacks_its_length(*rank))
            return true;
    return lacks_its_length(report);
}

// When the experiment ran: the date in a name such as maqao_2024-05-01_12-00-00, which survives
// copying, or else the time of its table.
static time_t experiment_time(const char *folder, const char *table)
{
    struct tm date = {.tm_isdst = -1};
    if (strptime(path_base_name(folder), "maqao_%Y-%m-%d_%H-%M-%S", &date))
        return mktime(&date);
    struct stat status;
    return stat(table, &status) == 0 ? status.st_mtime : 0;
}

static time_t report_time(Arena *arena, const char *report)
{
    Strings files = find_in(arena, report, arena_printf(arena, "{%s,*.data}", tables));
    return experiment_time(report, files.count ? files.items[0] : report);
}

bool experiment_is_later(Arena *arena, const char *experiment, const char *report)
{
    return report_time(arena, experiment) > report_time(arena, report);
}

static Strings experiments_in(Arena *arena, const char *folder)
{
    Strings found = find_in(arena, folder, default_recordings);
    Strings folders = find_in(arena, folder, "{*/,*/maqao*/}");
    ARRAY_EACH (each, &folders)
        if (find_in(arena, *each, tables).count)
            ARRAY_PUSH(arena, &found, path_folder(arena, *each));
    return found;
}

const char *newest_experiment(Arena *arena, const Strings *folders)
{
    const char *newest = NULL;
    time_t newest_time = 0;
    ARRAY_EACH (folder, folders) {
        Strings candidates = experiments_in(arena, *folder);
        ARRAY_EACH (candidate, &candidates) {
            time_t time = report_time(arena, *candidate);
            if (!newest || time >= newest_time) {
                newest = *candidate;
                newest_time = time;
            }
        }
    }
    return newest;
}
