// Scores how much a loop row's range looks like one that a compiler made from a given file. The
// score chooses among files of one name, and shows edits. With a loop on lines 3 to 5, 3-5 scores
// SCORE_WHOLE, 3-4 SCORE_GOOD, and a range that ends on a blank line SCORE_BROKEN.
#include "placing.h"

// Whether the line is in the file of the group's function, but in no code that it can have inlined.
static bool is_foreign(Placing *placing, const RowGroup *group, const SourceFile *file,
                       unsigned line)
{
    const Construct *construct = outline_construct_at(file->outline, line);
    return group->function && group->function->file == file &&
           (!construct || !can_have_inlined(placing, group, construct));
}

// Scores a range that `loop` holds.
static int score_within(const RowGroup *group, const Row *row, const Construct *loop,
                        unsigned first, unsigned last)
{
    const Construct *region = region_opened_at(loop->file, last);
    bool starts = loop_starts_at(loop, first), ends = last >= last_statement_line(loop);
    // The body of a region is in another function, so a loop around a region ends on the directive.
    if (region && construct_holds(loop, region))
        return starts ? SCORE_WHOLE : 0;
    if (first > last_statement_line(loop))
        return -1;
    int score = starts && ends                                ? SCORE_WHOLE
                : ends && first == first_statement_line(loop) ? SCORE_GOOD + 1
                : starts                                      ? SCORE_GOOD
                                                              : ends;
    // A row without inner loops seldom ends within one.
    if (!row->has_children &&
        collapsed_outermost(loop_at(loop->file, last)) != collapsed_outermost(loop))
        score -= 2;
    bool outside_region = group->symbol.outlining != OUTLINED_NO && !outlined_around(loop);
    return score - (outside_region && (!group->function || construct_holds(group->function, loop)));
}

// Scores a range that no loop holds, by what lies at each end.
static int score_of_ends(const Row *row, const SourceFile *file, unsigned first, unsigned last)
{
    const Construct *at_first = loop_at(file, first), *at_last = loop_at(file, last);
    const Construct *region = region_opened_at(file, first);
    if (region && at_last && construct_holds(region, at_last))
        return SCORE_GOOD + (last >= last_statement_line(at_last));
    if (!row->scattered && function_at(file, first) == function_at(file, last))
        return range_fit(file, first, last) == FIT_ONE_END && !at_first && !at_last ? 0
                                                                                    : SCORE_STRAY;
    if ((at_first && loop_starts_at(at_first, first)) ||
        (at_last && last >= last_statement_line(at_last)))
        return SCORE_GOOD;
    return at_first || at_last ? 0 : -1;
}

int range_score(Placing *placing, const RowGroup *group, const Placement *loop,
                const SourceFile *file, long shift)
{
    // No instruction comes from a blank line or a comment, and no loop wholly from a function that
    // is never called.
    if (!line_has_code(file, loop->first + shift) || !line_has_code(file, loop->last + shift))
        return SCORE_BROKEN;
    unsigned first = (unsigned)(loop->first + shift), last = (unsigned)(loop->last + shift);
    if (is_foreign(placing, group, file, first) && is_foreign(placing, group, file, last))
        return SCORE_BROKEN;
    const Construct *holder = loop_holding(file, first, last);
    return holder && loop_at(file, last) ? score_within(group, loop->row, holder, first, last)
                                         : score_of_ends(loop->row, file, first, last);
}
