// Chooses the text that rows are placed on. --profiled-at names it. Otherwise the rows are placed
// on the working tree, which tells the files that matter, and placed again if another text of those
// is found. Each report has its own: of two that are compared, one is usually from before an edit.
#include "placing.h"

#include "ovannotate/revision/revision.h"
#include "ovannotate/samples/samples.h"

typedef struct {
    Context *context;
    const Options *options;
    Toolchain *toolchain;
    const Profile *profile;
    Placed *placed;
} Job;

static bool is_mapped(const Place *place)
{
    return place->construct && same_string(place->evidence, "--map");
}

// Replaces the rows' places by those found on the profiled text. Two kinds are kept: a place from
// --map, which names a line of the working tree, and those of a function that the profiled text
// lacks because it was not committed yet.
static void take_places(const Job *job, const SnapshotRows *rows, const Place *places,
                        const bool *edited)
{
    bool keeps_function = false;
    for (size_t i = 0; i < rows->originals.count; i++) {
        const Row *row = rows->originals.items[i];
        Place *place = &job->placed->places[row->index];
        if (row->kind == ROW_FUNCTION)
            keeps_function = place->construct && !places[i].construct &&
                             places[i].reason != UNPLACED_GONE &&
                             (is_mapped(place) || places[i].reason == UNPLACED_NOT_FOUND);
        if (keeps_function || is_mapped(place))
            continue;
        *place = places[i];
        place->row = row;
        job->placed->edited[row->index] = edited && edited[i];
    }
}

// Places the `wanted` reports on a snapshot, or with NULL on the working tree.
static bool place_on(const Job *job, const Snapshot *snapshot, const bool *wanted,
                     const LocateOptions *options)
{
    Tree *working = job->placed->tree;
    SnapshotRows rows = snapshot_rows(job->context, snapshot, job->profile, wanted);
    Place *places = locate_rows(job->context, options, job->toolchain, &rows.profile,
                                snapshot ? snapshot_tree(snapshot) : working);
    if (places)
        take_places(job, &rows, places,
                    snapshot ? snapshot_carry(job->context, snapshot, &rows, places, working)
                             : NULL);
    return places;
}

static bool place_at_revision(const Job *job, const Snapshot *snapshot)
{
    Arena *arena = job->context->arena;
    size_t count = job->profile->reports.count;
    bool *all = ARENA_NEW_ARRAY(arena, bool, count);
    for (size_t report = 0; report < count; report++)
        all[report] = true;
    job->placed->places = ARENA_NEW_ARRAY(arena, Place, job->profile->rows.count);
    return place_on(job, snapshot, all, &job->options->locate);
}

// Reports of one text are placed together, since each may tell where another's regions are.
static bool place_on_snapshots(const Job *job, const Snapshot *const *snapshots)
{
    size_t count = job->profile->reports.count;
    bool *done = ARENA_NEW_ARRAY(job->context->arena, bool, count);
    LocateOptions unmapped = job->options->locate;
    unmapped.maps = (Strings){0};
    for (size_t first = 0; first < count; first++) {
        if (done[first])
            continue;
        bool *wanted = ARENA_NEW_ARRAY(job->context->arena, bool, count);
        for (size_t report = first; report < count; report++) {
            wanted[report] =
                report == first || snapshots_equal(snapshots[first], snapshots[report]);
            done[report] |= wanted[report];
        }
        if (!place_on(job, snapshots[first], wanted, &unmapped))
            return false;
    }
    return true;
}

static bool place_on_profiled_texts(const Job *job)
{
    Context *context = job->context;
    Placed *placed = job->placed;
    size_t count = job->profile->reports.count, warnings = context->warnings.count;
    placed->places =
        locate_rows(context, &job->options->locate, job->toolchain, job->profile, placed->tree);
    if (!placed->places)
        return false;
    const Snapshot **snapshots = ARENA_NEW_ARRAY(context->arena, const Snapshot *, count);
    bool changed = false;
    for (size_t report = 0; report < count; report++) {
        const char *path = job->profile->reports.items[report].path;
        KeptSources *kept = job->options->kept ? table_find_string(job->options->kept, path) : NULL;
        snapshots[report] =
            snapshot_find(context, job->profile, report, placed->places, kept, placed->tree);
        changed |= snapshots[report] != NULL;
    }
    if (!changed)
        return true;
    context->warnings.count = warnings; // they were about the wrong text
    return place_on_snapshots(job, snapshots);
}

// With no row in the tree, the experiment's excerpts are all that there is to show.
static void fall_back_on_excerpts(const Job *job)
{
    Placed *placed = job->placed;
    for (size_t i = 0; i < job->profile->rows.count; i++)
        if (placed->places[i].construct || placed->places[i].reason == UNPLACED_GONE)
            return;
    Tree *excerpts = revision_place_on_excerpts(job->context, job->profile, placed->places);
    if (!excerpts)
        return;
    context_warn(
        job->context, NULL, 0,
        "the profiled sources are not under --src %s, so MAQAO's excerpts of them are shown",
        join_strings(job->context->arena, &tree_options(placed->tree)->roots, ", "));
    placed->tree = excerpts;
}

// Places the rows that the reports brought. Recordings bring none.
static bool place_listed_rows(const Job *job, const Snapshot *revision)
{
    const Profile *profile = job->profile;
    if (!profile->rows.count)
        return !job->options->locate.maps.count ||
               context_fail(job->context, NULL, 0,
                            "--map places a report's rows, and a recording has only samples");
    if (revision)
        return place_at_revision(job, revision);
    if (!place_on_profiled_texts(job))
        return false;
    bool has_samples = false;
    ARRAY_EACH (run, &profile->runs)
        has_samples |= run->samples != NULL;
    if (!has_samples)
        fall_back_on_excerpts(job);
    return true;
}

static bool place_samples(const Job *job, Profile *profile, const Snapshot *revision)
{
    Placed *placed = job->placed;
    size_t listed = profile->rows.count;
    SampleOptions options = {&job->options->locate.binaries,
                             revision ? snapshot_tree(revision) : NULL};
    if (!samples_place(job->context, &options, profile, placed->tree, &placed->places))
        return false;
    bool *edited = ARENA_NEW_ARRAY(job->context->arena, bool, profile->rows.count);
    for (size_t i = 0; i < profile->rows.count; i++)
        edited[i] = i < listed ? placed->edited[i] : placed->places[i].edited;
    placed->edited = edited;
    return true;
}

bool place_profile(Context *context, const Options *options, Toolchain *toolchain, Profile *profile,
                   Tree *working, Placed *placed)
{
    *placed = (Placed){.edited = ARENA_NEW_ARRAY(context->arena, bool, profile->rows.count),
                       .tree = working};
    Job job = {context, options, toolchain, profile, placed};
    const Snapshot *revision =
        options->profiled_at ? snapshot_read(context, options->profiled_at, working) : NULL;
    return (revision || !options->profiled_at) && place_listed_rows(&job, revision) &&
           place_samples(&job, profile, revision);
}

void mark_edited_sites(const Placed *placed, Hotspots *hotspots)
{
    ARRAY_EACH (site, &hotspots->sites)
        ARRAY_EACH (row, &(*site)->rows)
            (*site)->edited |= placed->edited[(*row)->index] &&
                               (*row)->report == hotspots->profile->runs.items[(*site)->run].report;
}
