// Reads the change of --diff from git, and pairs the code before it with the code after it.
#include "reading.h"

#include "ovannotate/base/set.h"

Diff *diff_read(Context *context, const char *revision, Tree *working)
{
    Diff *diff = ARENA_NEW(context->arena, Diff);
    *diff = (Diff){context, working};
    Baseline baseline = {"--diff", revision, .from_merge_base = true};
    if (!changes_read(context, working, baseline, &diff->changes))
        return NULL;
    diff->base = snapshot_before(context, &diff->changes, revision, working);
    if (!diff->base)
        return NULL;
    diff->lineage = lineage_create(context, diff->base, working);
    ARRAY_EACH (then, tree_files(diff->base->tree)) {
        const SourceFile *now = snapshot_successor(diff->base, *then);
        *table_slot(context->arena, &diff->earlier_files, &now, sizeof now) = *then;
    }
    return diff;
}

const Hunks *diff_hunks(Diff *diff, const SourceFile *file)
{
    Arena *arena = diff->context->arena;
    Hunks **slot = (Hunks **)table_slot(arena, &diff->hunks, &file, sizeof file);
    if (*slot)
        return *slot;
    *slot = ARENA_NEW(arena, Hunks);
    const Change *change = change_of(&diff->changes, file);
    diff->failed = diff->failed || (change && !hunks_read(diff->context, change, *slot));
    return *slot;
}

SourceFile *diff_earlier_file(const Diff *diff, const SourceFile *file)
{
    return table_find(&diff->earlier_files, &file, sizeof file);
}

static void pair_constructs(Diff *diff, SourceFile *then)
{
    Arena *arena = diff->context->arena;
    if (!set_add(arena, &diff->paired_files, &then, sizeof then))
        return;
    outline_files(diff->context, diff->base->tree, &(SourceFiles){&then, 1});
    ARRAY_EACH (construct, &then->outline->constructs) {
        const Construct *successor = lineage_successor(diff->lineage, *construct);
        if (successor)
            *table_slot(arena, &diff->predecessors, &successor, sizeof successor) =
                (void *)*construct;
    }
}

const Construct *diff_predecessor(Diff *diff, const Construct *construct)
{
    SourceFile *then = diff_earlier_file(diff, construct->file);
    if (then)
        pair_constructs(diff, then);
    // It may have come from another file.
    if (!table_find(&diff->predecessors, &construct, sizeof construct))
        ARRAY_EACH (file, &diff->base->changed_then)
            pair_constructs(diff, *file);
    return table_find(&diff->predecessors, &construct, sizeof construct);
}

const SourceFiles *diff_changed_files(const Diff *diff)
{
    return &diff->base->changed_now;
}
