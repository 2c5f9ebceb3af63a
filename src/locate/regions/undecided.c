// Settles the heads that are still open after all evidence was used. A region with placed loops
// falls back to its function, with the possible directives as candidates. Almost all others are
// refused, with the reason and the option that would place them.
#include "placing.h"

#include "ovannotate/base/words.h"

enum { MOST_FILES_TO_SURVEY = 64 };

// Every outlined directive of a small tree; none for a larger one.
static Constructs survey_directives(Placing *placing)
{
    SourceFiles files = {0};
    Constructs directives = {0};
    ARRAY_EACH (file, tree_files(placing->tree))
        if ((*file)->language != LANGUAGE_OTHER && files.count <= MOST_FILES_TO_SURVEY)
            ARRAY_PUSH(placing->arena, &files, *file);
    if (files.count > MOST_FILES_TO_SURVEY)
        return directives;
    call_graph_add(&placing->calls, &files);
    ARRAY_EACH (file, &files)
        ARRAY_EACH (construct, &(*file)->outline->constructs)
            if (directive_is_outlined(*construct))
                ARRAY_PUSH(placing->arena, &directives, *construct);
    return directives;
}

// Settles the regions whose symbols name no function. One is placed only if it is the only such row
// and the tree has only one directive. `tree_fits` is false when the tree seems to be another
// program's.
static void settle_nameless(Placing *placing, const RowGroups *nameless, bool tree_fits)
{
    Constructs directives = nameless->count ? survey_directives(placing) : (Constructs){0};
    ARRAY_EACH (each, nameless) {
        RowGroup *group = *each;
        if (directives.count == 1 && nameless->count == 1 && tree_fits &&
            group->symbol.number < 0) {
            place_group(placing, group, SITE_REGION, directives.items[0],
                        "the row names no function", "the tree has only this directive");
            continue;
        }
        const Placement *loop = group->loops.count ? group->loops.items : NULL;
        if (loop && loop->refusal)
            refuse(group->head, loop->reason, loop->refusal);
        else if (loop && loop->row->file && !loop->file)
            refuse(group->head, UNPLACED_NOT_FOUND,
                   arena_printf(placing->arena, "no file %s in the tree; check --src, or use --map",
                                loop->row->file));
        else if (loop && !loop->row->file)
            refuse(group->head, UNPLACED_NO_LINES,
                   "the region has neither a function's name nor lines; rebuild with -g, or use "
                   "--map");
        else
            refuse(group->head, UNPLACED_NAMELESS,
                   "the region has neither a function's name nor loops that place it; use "
                   "--binary, a report of the same build with loops, or --map");
        group->head->candidates =
            places_text(placing->arena, group->possible.count ? &group->possible : &directives);
    }
}

// Settles a region that could be several of its function's directives, or none.
static void settle_undecided(Placing *placing, RowGroup *group)
{
    const Placement *loop = hottest_loop(placing, group);
    const Construct *function =
        group->function ? group->function
                        : construct_enclosing(group->possible.items[0], CONSTRUCT_FUNCTION);
    const char *doubt =
        group->possible.count
            ? arena_printf(
                  placing->arena, "%zu directives could be this region; %suse --binary or --map",
                  group->possible.count, advice_on_macros(placing, group, &group->possible))
            : arena_printf(placing->arena,
                           "%s has no such directive, so it may have changed since the run; use "
                           "--profiled-at or --map",
                           function->name);
    bool edited = false;
    ARRAY_EACH (each, &group->loops)
        edited |= each->refusal && each->reason == UNPLACED_CHANGED;
    if (loop && function && !edited) {
        group->shared = true;
        place_group(placing, group, SITE_REGION, function, "the region's function", doubt);
    } else {
        refuse(group->head, group->possible.count ? UNPLACED_AMBIGUOUS : UNPLACED_CHANGED, doubt);
    }
    group->head->candidates = places_text(placing->arena, &group->possible);
}

void settle_open_heads(Placing *placing)
{
    RowGroups nameless = {0};
    size_t placed = 0, not_found = 0;
    ARRAY_EACH (group, &placing->groups) {
        placed += group->head->construct != NULL;
        not_found += group->head->refusal && group->head->reason == UNPLACED_NOT_FOUND;
        if (!is_open(group->head))
            continue;
        if (group->function || (group->possible.count > 1 && hottest_loop(placing, group)))
            settle_undecided(placing, group);
        else if (group->symbol.outlining != OUTLINED_NO && !group->symbol.name)
            ARRAY_PUSH(placing->arena, &nameless, group);
        else if (word_in_list(group->symbol.scope, word_length(group->symbol.scope),
                              "std __gnu_cxx"))
            refuse(group->head, UNPLACED_LIBRARY, "in the C++ library");
        else
            refuse(group->head, UNPLACED_NOT_FOUND,
                   "neither its function nor its loops are in the tree; check --src, or use --map");
    }
    settle_nameless(placing, &nameless, placed || !not_found);
}

// Every tree has a main. When nothing else was placed and other functions are missing, this is
// probably the wrong tree, so main is refused too.
void refuse_lone_main(Placing *placing)
{
    RowGroups mains = {0};
    bool any_missing = false;
    ARRAY_EACH (group, &placing->groups) {
        any_missing |= group->head->refusal && group->head->reason == UNPLACED_NOT_FOUND;
        if (!group->head->construct)
            continue;
        bool is_main = group->symbol.is_program || same_string(group->symbol.name, "main");
        if (!is_main || group->kind != SITE_FUNCTION || group->given ||
            hottest_loop(placing, group))
            return;
        ARRAY_PUSH(placing->arena, &mains, group);
    }
    ARRAY_EACH (group, &mains)
        if (any_missing)
            refuse_group(
                *group, UNPLACED_NOT_FOUND,
                "the tree has a main, but none of the report's other functions; check --src");
}
