// Settles the function rows that neither their own evidence nor another run has placed.
#include "placing.h"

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
    index_files(placing, &files);
    ARRAY_EACH (file, &files)
        ARRAY_EACH (construct, &(*file)->outline->constructs)
            if (outlined_around(*construct) == *construct)
                ARRAY_PUSH(placing->arena, &directives, *construct);
    return directives;
}

static void settle_nameless(Placing *placing, const Units *nameless, bool tree_fits)
{
    Constructs directives = nameless->count ? survey_directives(placing) : (Constructs){0};
    ARRAY_EACH (each, nameless) {
        Unit *unit = *each;
        bool alone = nameless->count == 1;
        if (directives.count == 1 && alone && tree_fits && unit->symbol.number < 0) {
            place_unit(placing, unit, SITE_REGION, directives.items[0], "the row names no function",
                       "the tree has only this directive");
            continue;
        }
        const Row *loop = unit->loops.count ? unit->loops.items[0].row : NULL;
        if (loop && loop->file && !unit->loops.items[0].file && !unit->loops.items[0].refusal)
            refuse(unit->head, UNPLACED_NOT_FOUND,
                   arena_printf(placing->arena, "no file %s in the tree; check --src, or use --map",
                                loop->file));
        else if (loop && unit->loops.items[0].refusal)
            refuse(unit->head, unit->loops.items[0].reason, unit->loops.items[0].refusal);
        else if (loop && !loop->file)
            refuse(unit->head, UNPLACED_NO_LINES,
                   "the region has neither a function's name nor lines; rebuild with -g, or use "
                   "--map");
        else
            refuse(unit->head, UNPLACED_NAMELESS,
                   "the region has neither a function's name nor loops that place it; use "
                   "--binary, a report of the same build with loops, or --map");
        unit->head->candidates =
            places_text(placing->arena, unit->possible.count ? &unit->possible : &directives);
    }
}

static void settle_undecided(Placing *placing, Unit *unit)
{
    const Placement *loop = hottest_loop(placing, unit);
    const Construct *function =
        unit->function ? unit->function
                       : construct_enclosing(unit->possible.items[0], CONSTRUCT_FUNCTION);
    const char *doubt =
        unit->possible.count
            ? arena_printf(placing->arena,
                           "%zu directives could be this region; use --binary or --map",
                           unit->possible.count)
            : arena_printf(placing->arena,
                           "%s has no such directive, so it may have changed since the run; use "
                           "--profiled-at or --map",
                           function->name);
    bool edited = false;
    ARRAY_EACH (each, &unit->loops)
        edited |= each->refusal && each->reason == UNPLACED_CHANGED;
    if (loop && function && !edited) {
        unit->shared = true;
        place_unit(placing, unit, SITE_REGION, function, "the region's function", doubt);
    } else {
        refuse(unit->head, unit->possible.count ? UNPLACED_AMBIGUOUS : UNPLACED_CHANGED, doubt);
    }
    unit->head->candidates = places_text(placing->arena, &unit->possible);
}

void settle_open_heads(Placing *placing)
{
    Units nameless = {0};
    size_t placed = 0, not_found = 0;
    ARRAY_EACH (unit, &placing->units) {
        placed += unit->head->construct != NULL;
        not_found += unit->head->refusal && unit->head->reason == UNPLACED_NOT_FOUND;
        if (!is_open(unit->head))
            continue;
        if (unit->function || (unit->possible.count > 1 && hottest_loop(placing, unit)))
            settle_undecided(placing, unit);
        else if (unit->symbol.outlining != OUTLINED_NO && !unit->symbol.name)
            ARRAY_PUSH(placing->arena, &nameless, unit);
        else if (starts_with(unit->symbol.scope, "std") ||
                 starts_with(unit->symbol.scope, "__gnu_cxx"))
            refuse(unit->head, UNPLACED_LIBRARY, "in the C++ library");
        else
            refuse(unit->head, UNPLACED_NOT_FOUND,
                   "neither its function nor its loops are in the tree; check --src, or use --map");
    }
    settle_nameless(placing, &nameless, placed || !not_found);
}

// Every tree has a main, so that name alone does not show that this is the right tree.
void refuse_lone_main(Placing *placing)
{
    Units mains = {0};
    bool any_missing = false;
    ARRAY_EACH (unit, &placing->units) {
        any_missing |= unit->head->refusal && unit->head->reason == UNPLACED_NOT_FOUND;
        if (!unit->head->construct)
            continue;
        bool is_main = unit->symbol.is_program || same_string(unit->symbol.name, "main");
        if (!is_main || unit->kind != SITE_FUNCTION || unit->pinned || hottest_loop(placing, unit))
            return;
        ARRAY_PUSH(placing->arena, &mains, unit);
    }
    ARRAY_EACH (unit, &mains)
        if (any_missing)
            refuse_unit(
                *unit, UNPLACED_NOT_FOUND,
                "the tree has a main, but none of the report's other functions; check --src");
}
