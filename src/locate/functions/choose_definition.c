// Chooses one function for each group among its `definitions`, which may be overloads or stand in
// different arms of an #if. The list is narrowed by the signature, by the loops' lines, by having a
// directive (for a region), and by the build's macros. No step empties it. If several remain,
// another row's choice for the same function is taken, or else the row is refused.
//
//     3  void scale(float *x) { ... }      "scale(double*)" is the second by its signature.
//     9  void scale(double *x) { ... }     So is a cut-off "scale(..." with a loop on line 9.
#include "placing.h"

// How many ends of the group's line ranges lie in the function.
static size_t lines_held(const RowGroup *group, const Construct *function)
{
    const char *base_name = path_base_name(function->file->path);
    size_t held = 0;
    ARRAY_EACH (loop, &group->loops)
        if (loop->file == function->file)
            held += construct_holds_line(function, loop->first) +
                    construct_holds_line(function, loop->last);
    ARRAY_EACH (span, &group->head->row->spans)
        if (same_string(path_base_name(span->path), base_name))
            held += construct_holds_line(function, span->first_line) +
                    construct_holds_line(function, span->last_line);
    return held;
}

static void narrow_by_lines(RowGroup *group)
{
    size_t most = 0;
    ARRAY_EACH (function, &group->definitions) {
        size_t held = lines_held(group, *function);
        most = held > most ? held : most;
    }
    ARRAY_KEEP(function, &group->definitions, lines_held(group, *function) == most);
}

// An overload may have inlined another, so the signature comes before the lines.
static void narrow_by_signature(Arena *arena, RowGroup *group)
{
    bool any = false;
    ARRAY_EACH (function, &group->definitions)
        any |= signature_fit(arena, &group->symbol, *function) >= 0;
    if (any)
        ARRAY_KEEP(function, &group->definitions,
                   signature_fit(arena, &group->symbol, *function) >= 0);
}

static void narrow_by_directives(Arena *arena, RowGroup *group)
{
    bool any = false;
    ARRAY_EACH (function, &group->definitions)
        any |= outlined_within(arena, *function).count > 0;
    if (any && group->symbol.outlining != OUTLINED_NO && !group->symbol.in_lambda)
        ARRAY_KEEP(function, &group->definitions, outlined_within(arena, *function).count > 0);
}

static void narrow_definitions(Placing *placing, RowGroup *group)
{
    narrow_by_signature(placing->arena, group);
    narrow_by_lines(group);
    narrow_by_directives(placing->arena, group);
    Constructs compiled = maybe_compiled(placing, group, &group->definitions);
    if (compiled.count)
        group->definitions = compiled;
}

// The groups for which this function has been chosen so far.
static RowGroups *groups_of(Placing *placing, const Construct *function)
{
    return TABLE_ENTRY(placing->arena, &placing->groups_by_function, RowGroups, &function,
                       sizeof function);
}

// The definition that was chosen for another row of the same function and run, or NULL. The row
// f.extracted can take it from the row f.
static const Construct *choice_of_another_row(Placing *placing, const RowGroup *group)
{
    ARRAY_EACH (function, &group->definitions)
        ARRAY_EACH (other, groups_of(placing, *function))
            if (!group->symbol.cut_off &&
                same_string((*other)->symbol.plain, group->symbol.plain) &&
                rows_share_a_run(placing->profile, group->head->row, (*other)->head->row))
                return *function;
    return NULL;
}

static void adopt(Placing *placing, RowGroup *group, const Construct *function)
{
    group->function = function;
    if (function)
        ARRAY_PUSH(placing->arena, groups_of(placing, function), group);
}

void choose_functions(Placing *placing)
{
    ARRAY_EACH (group, &placing->groups) {
        if (!group->function && group->definitions.count > 1)
            narrow_definitions(placing, group);
        if (!group->head->refusal)
            adopt(placing, group,
                  !group->function && group->definitions.count == 1 ? group->definitions.items[0]
                                                                    : group->function);
    }
    ARRAY_EACH (group, &placing->groups) {
        if (group->function || !is_open(group->head) || group_is_anonymous(group))
            continue;
        adopt(placing, group, choice_of_another_row(placing, group));
        if (!group->definitions.count) {
            refuse_group(group, UNPLACED_NOT_FOUND,
                         arena_printf(placing->arena,
                                      "no function %s in the tree; check --src, or use --map",
                                      group->symbol.name));
        } else if (!group->function) {
            refuse_group(
                group, UNPLACED_AMBIGUOUS,
                arena_printf(placing->arena,
                             "%zu definitions of %s fit equally well; use --binary or --map",
                             group->definitions.count, group->symbol.name));
            group->head->candidates = places_text(placing->arena, &group->definitions);
        }
    }
}

RowGroups sibling_groups(Placing *placing, const RowGroup *group)
{
    RowGroups siblings = {0};
    ARRAY_EACH (other, groups_of(placing, group->function))
        if (*other == group ||
            rows_share_a_run(placing->profile, group->head->row, (*other)->head->row))
            ARRAY_PUSH(placing->arena, &siblings, *other);
    return siblings;
}
