// Notices sources that were edited after the run, and moves a function's rows where one shift of
// lines clearly explains them all.
#include "placing.h"

#include <stdlib.h>

enum { MOST_PROBES = 4 };

typedef struct {
    Unit *unit;
    Placement *loop;
} Member;

// The loop rows of one function (or one anonymous region) in one file.
typedef struct {
    SourceFile *file;
    const Construct *function; // NULL when the rows' own function is elsewhere or unknown
    ARRAY(Member) members;
    ARRAY(Member) evidence; // distinct ranges that are no envelopes, in the file's order
    size_t whole, lost, broken;
    unsigned first_broken_line;
    long shift;          // the one that fits best, or 0
    unsigned shift_from; // rows that start above this line stay
    bool shift_is_clear;
} Group;

typedef struct {
    ARRAY(Group *) groups;
    Table shifts; // how many groups want each shift
    bool changed;
} FileState;

static bool has_code(const SourceFile *file, long line)
{
    if (line < 1 || (size_t)line > file->line_starts.count)
        return false;
    const Outline *outline = file->outline;
    for (size_t i = token_at(outline, file->line_starts.items[line - 1]); i < outline->tokens.count;
         i++) {
        if (source_position(file, outline->tokens.items[i].offset).line != line)
            break;
        if (outline->tokens.items[i].kind != TOKEN_COMMENT)
            return true;
    }
    return false;
}

// No compiler gives a blank line or a comment for an instruction, nor a function's line for one
// in another function that never calls it.
static bool is_broken(Placing *placing, const Group *group, const Member *member, long shift)
{
    long ends[] = {member->loop->first + shift, member->loop->last + shift};
    size_t foreign = 0;
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        if (!has_code(group->file, ends[i]))
            return true;
        const Construct *construct = outline_construct_at(group->file->outline, (unsigned)ends[i]);
        foreign +=
            group->function && (!construct || !can_have_inlined(placing, member->unit, construct));
    }
    return foreign == COUNT_OF(ends);
}

static Fit fit_at(Placing *placing, const Group *group, const Member *member, long shift)
{
    if (is_broken(placing, group, member, shift))
        return FIT_NONE;
    return range_fit(group->file, (unsigned)(member->loop->first + shift),
                     (unsigned)(member->loop->last + shift));
}

static int compare_members(const void *a, const void *b)
{
    const Placement *left = ((const Member *)a)->loop, *right = ((const Member *)b)->loop;
    int order = left->first != right->first ? COMPARE(left->first, right->first)
                                            : COMPARE(left->last, right->last);
    return order ? order : COMPARE(left->row->index, right->row->index);
}

static void gather_evidence(Placing *placing, Group *group)
{
    ARRAY_SORT(&group->members, compare_members);
    const Placement *previous = NULL;
    ARRAY_EACH (member, &group->members) {
        const Placement *loop = member->loop;
        if (previous && previous->first == loop->first && previous->last == loop->last)
            continue;
        previous = loop;
        bool broken = is_broken(placing, group, member, 0);
        Fit fit = fit_at(placing, group, member, 0);
        // An envelope's ends may be anywhere, so it only counts when it fits or is broken.
        if (loop->row->scattered && !broken && fit < FIT_WHOLE)
            continue;
        ARRAY_PUSH(placing->arena, &group->evidence, *member);
        if (broken && !group->broken++)
            group->first_broken_line = loop->first;
        group->whole += fit == FIT_WHOLE;
        group->lost += fit < FIT_WITHIN;
    }
}

typedef struct {
    size_t whole, started, within;
    bool moves_a_row;
} Tally;

static Tally tally_shift(Placing *placing, const Group *group, size_t start, long shift)
{
    Tally tally = {0};
    size_t count = group->evidence.count;
    for (size_t i = start; i < count && (!shift || 3 * (i - start - tally.within) <= count - start);
         i++) {
        const Member *member = &group->evidence.items[i];
        Fit fit = fit_at(placing, group, member, shift);
        tally.whole += fit == FIT_WHOLE;
        tally.started += fit >= FIT_START;
        tally.within += fit >= FIT_WITHIN;
        tally.moves_a_row |=
            fit >= FIT_WITHIN && loop_at(group->file, member->loop->first) !=
                                     loop_at(group->file, (unsigned)(member->loop->first + shift));
    }
    return tally;
}

// Looks for one shift of the evidence from `start` on, by laying its first ranges on each loop.
static bool find_shift(Placing *placing, Group *group, const Constructs *loops, size_t start)
{
    size_t count = group->evidence.count - start;
    Tally still = tally_shift(placing, group, start, 0), best = {0};
    // Ranges that start on loops where they are must not move to a copy of that code.
    if (2 * still.started > count && (!group->broken || 2 * still.whole >= count))
        return false;
    long best_shift = 0;
    bool unique = false;
    for (size_t i = start; i < start + count && i < start + MOST_PROBES; i++) {
        ARRAY_EACH (loop, loops) {
            long shift =
                (long)(*loop)->header.start.line - (long)group->evidence.items[i].loop->first;
            Tally tally = shift && shift != best_shift ? tally_shift(placing, group, start, shift)
                                                       : (Tally){0};
            if (!tally.whole || 3 * tally.within < 2 * count || tally.whole < best.whole)
                continue;
            unique = tally.whole > best.whole;
            best = tally;
            best_shift = shift;
        }
    }
    bool suspect = still.within < count;
    if (!unique || best.whole <= 2 * still.whole ||
        !(suspect || (best.moves_a_row && best.whole >= 2 && 3 * best.whole >= 2 * count)))
        return false;
    group->shift = best_shift;
    group->shift_from = start ? group->evidence.items[start].loop->first : 0;
    group->shift_is_clear =
        best.whole >= 2 || (group->broken && group->function && loops->count == 1);
    return true;
}

static void examine(Placing *placing, Group *group)
{
    gather_evidence(placing, group);
    size_t start = 0;
    while (start < group->evidence.count &&
           fit_at(placing, group, &group->evidence.items[start], 0) == FIT_WHOLE)
        start++;
    // Without a function to keep to, a search of the whole file needs a reason.
    if (start == group->evidence.count || (!group->function && !group->lost))
        return;
    Constructs loops = {0};
    const Constructs *all = &group->file->outline->constructs;
    for (size_t i = group->function ? group->function->index : 0; i < all->count; i++) {
        if (group->function && !construct_holds(group->function, all->items[i]))
            break;
        if (all->items[i]->kind == CONSTRUCT_LOOP)
            ARRAY_PUSH(placing->arena, &loops, all->items[i]);
    }
    if (!find_shift(placing, group, &loops, 0) && start > 0)
        find_shift(placing, group, &loops, start);
}

static size_t *shift_votes(Arena *arena, FileState *state, long shift)
{
    return TABLE_ENTRY(arena, &state->shifts, size_t, &shift, sizeof shift);
}

// A stray line among many that fit exactly is the compiler's doing, or a #line directive's.
static bool is_confirmed(const Group *group)
{
    return group->whole > 3 * group->broken && !group->shift_is_clear;
}

static void refuse_as_changed(Arena *arena, Placement *loop)
{
    refuse(loop, UNPLACED_CHANGED,
           arena_printf(arena,
                        "lines %u to %u of %s are not this loop, so the file may have changed "
                        "since the run; use --profiled-at or --map",
                        loop->row->first_line, loop->row->last_line, loop->file->path));
}

static void settle_member(Placing *placing, const Group *group, const Member *member,
                          bool file_changed)
{
    Placement *loop = member->loop;
    if (group->shift_is_clear && loop->first >= group->shift_from) {
        if (fit_at(placing, group, member, group->shift) <
            (loop->row->scattered ? FIT_ONE_END : FIT_WITHIN)) {
            refuse_as_changed(placing->arena, loop);
            return;
        }
        loop->first = (unsigned)(loop->first + group->shift);
        loop->last = (unsigned)(loop->last + group->shift);
        loop->doubt = arena_printf(
            placing->arena,
            "the file has changed, and the function's loops now stand %ld line%s further %s",
            labs(group->shift), plural((double)labs(group->shift)),
            group->shift > 0 ? "down" : "up");
        return;
    }
    Fit fit = fit_at(placing, group, member, 0);
    bool above_edit =
        group->whole &&
        (group->shift_is_clear ||
         (group->broken && loop->last < group->first_broken_line && fit >= FIT_START));
    bool trusted = !file_changed || above_edit || (is_confirmed(group) && !group->broken);
    if (is_broken(placing, group, member, 0) || (!trusted && fit < FIT_WHOLE))
        refuse_as_changed(placing->arena, loop);
    else if (!trusted)
        loop->doubt = "the file has changed, but a loop still has exactly these lines";
}

static void settle_file(Placing *placing, FileState *state)
{
    size_t moved = 0, refused = 0;
    ARRAY_EACH (group, &state->groups) {
        examine(placing, *group);
        ++*shift_votes(placing->arena, state, (*group)->shift);
    }
    ARRAY_EACH (group, &state->groups) {
        (*group)->shift_is_clear |=
            (*group)->shift && *shift_votes(placing->arena, state, (*group)->shift) >= 2;
        state->changed |= (*group)->shift_is_clear || ((*group)->broken && !is_confirmed(*group));
    }
    ARRAY_EACH (group, &state->groups) {
        ARRAY_EACH (member, &(*group)->members) {
            unsigned last = member->loop->last;
            settle_member(placing, *group, member, state->changed);
            moved += member->loop->last != last;
            refused += member->loop->refusal != NULL;
        }
    }
    if (state->changed)
        context_warn(placing->context, state->groups.items[0]->file->location, 0,
                     "seems to have changed since the run (loop rows moved: %zu, left unplaced: "
                     "%zu); --profiled-at REV uses the profiled revision",
                     moved, refused);
}

void follow_edits(Placing *placing)
{
    Arena *arena = placing->arena;
    Table groups = {0}, states = {0};
    ARRAY(FileState *) files = {0};
    ARRAY_EACH (unit, &placing->units) {
        ARRAY_EACH (loop, &unit->loops) {
            if (!is_open(loop) || !loop->file || !loop->last || unit->head->refusal)
                continue;
            const Construct *function =
                unit->function && unit->function->file == loop->file ? unit->function : NULL;
            // Two reports may be of two revisions.
            const void *key[] = {function ? (const void *)function : unit, loop->file,
                                 &placing->profile->reports.items[loop->row->report]};
            Group *group = TABLE_ENTRY(arena, &groups, Group, key, sizeof key);
            FileState *state = TABLE_ENTRY(arena, &states, FileState, key + 1, 2 * sizeof *key);
            if (!state->groups.count)
                ARRAY_PUSH(arena, &files, state);
            if (!group->file)
                ARRAY_PUSH(arena, &state->groups, group);
            group->file = loop->file;
            group->function = function;
            ARRAY_PUSH(arena, &group->members, (Member){unit, loop});
        }
    }
    ARRAY_EACH (state, &files)
        settle_file(placing, *state);
}
