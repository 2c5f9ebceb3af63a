// Finds the source loop of each loop row. MAQAO gives a loop the lowest and highest line of its
// instructions, so a range may start on the directive or in the body, or include inlined code:
//
//      3  static void scale(...) { for (...) ... }
//      9  for (b = 0; b < n; b++)        "k.c:3-10" is this loop,
//     10      scale(block[b]);           and not the one on line 3.
//
// Inner rows are placed first, because an outer row's loop must hold the place of its child.
#include "placing.h"

#include <string.h>

// The evidence for one row. The search may narrow the lines, and add a doubt.
typedef struct {
    SourceFile *file;
    unsigned first, last;
    const Construct *child;  // the place of its first inner loop, when that is in this file
    const Construct *callee; // the function of that inner loop, in any file
    const char *doubt;
} Lines;

static bool lambda_holds_line(const Construct *lambda, unsigned line)
{
    Range range = lambda->holder ? lambda->holder->range : lambda->range;
    return line >= range.start.line && line <= range.end.line;
}

// The innermost loop that holds both lines and the child, or the lambda that a library's loop runs.
static const Construct *innermost_holding(const SourceFile *file, unsigned first, unsigned last,
                                          const Construct *child)
{
    const Construct *construct = outline_construct_at(file->outline, last),
                    *own = loop_at(file, first);
    construct = construct && bound_loop(construct) ? bound_loop(construct) : construct;
    for (; construct && construct->kind != CONSTRUCT_FUNCTION; construct = construct->parent) {
        if (child && !construct_holds(construct, child))
            continue;
        for (const Construct *loop = construct; loop && loop->kind == CONSTRUCT_LOOP;
             loop = loop->earlier_header)
            if (loop_holds_line(loop, first))
                return loop;
        if (construct->kind == CONSTRUCT_LAMBDA && lambda_holds_line(construct, first) &&
            !(own && loop_starts_at(own, first)))
            return construct;
    }
    return NULL;
}

// A row with inner loops is the loop that starts at its first line, if that holds its child.
static const Construct *outer_at_first_line(const Lines *lines)
{
    const Construct *loop = loop_at(lines->file, lines->first);
    if (!loop || !lines->child || !loop_starts_at(loop, lines->first))
        return NULL;
    while (loop == lines->child && outer_loop(loop) &&
           loop_starts_at(outer_loop(loop), lines->first))
        loop = outer_loop(loop);
    // A loop that is its own child and ends elsewhere is the caller's, around an inlined loop.
    bool callers = loop == lines->child && !loop_holds_line(loop, lines->last);
    return construct_holds(loop, lines->child) && !callers ? loop : NULL;
}

// How far to trust one end of a range whose ends lie in different functions: 3 in a loop of the
// group's own code, 2 on the header of an inlined loop, 1 within one, and otherwise 0.
static int end_rank(Placing *placing, const RowGroup *group, const SourceFile *file, unsigned line)
{
    const Construct *loop = innermost_holding(file, line, line, NULL);
    if (!loop || !can_have_inlined(placing, group, loop))
        return 0;
    if (group->function ? construct_holds(group->function, loop) : outlined_around(loop) != NULL)
        return 3;
    return loop->kind == CONSTRUCT_LOOP && loop_starts_at(loop, line) ? 2 : 1;
}

// Narrows the range to the end that ranks higher. False when they rank the same.
static bool keep_one_end(Placing *placing, const RowGroup *group, Lines *lines)
{
    int first = end_rank(placing, group, lines->file, lines->first),
        last = end_rank(placing, group, lines->file, lines->last);
    if (first > last)
        lines->last = lines->first;
    else
        lines->first = lines->last;
    if (first != 3 && last != 3 && first && last)
        lines->doubt = "its range stretches over two inlined functions";
    return first != last;
}

// For a range that no loop holds, the loop that holds one end. The other end is usually the line of
// a statement that the compiler moved into the loop.
static const Construct *loop_at_one_end(const Lines *lines, const Construct *child)
{
    const Construct *at_first = innermost_holding(lines->file, lines->first, lines->first, child);
    const Construct *at_last = innermost_holding(lines->file, lines->last, lines->last, child);
    if (at_first && at_last)
        return in_different_arms(at_first, at_last) && loop_starts_at(at_first, lines->first)
                   ? at_first
                   : NULL;
    const Construct *loop = at_last ? at_last : at_first;
    return loop && loop == child && outer_loop(loop) ? outer_loop(loop) : loop;
}

// Moves outwards from `loop`, which was found from only one end of the range and so may be too
// deep. A row with inner loops lies outside its child, and if that child was inlined, around the
// call. `first` is the first line before narrowing.
static const Construct *around_child(Placing *placing, unsigned first, Lines *lines,
                                     const Construct *loop)
{
    if (loop == lines->child && !loop_holds_line(loop, first) && outer_loop(loop))
        return outer_loop(loop);
    if (!lines->callee || construct_holds(lines->callee, loop))
        return loop;
    const Construct *caller = loop;
    while (caller && !leads_to(&placing->calls, caller, lines->callee))
        caller = outer_loop(caller);
    loop = caller ? caller : loop;
    if (outer_loop(loop) && !loop_holds_line(loop, first) &&
        outlined_around(outer_loop(loop)) == outlined_around(loop))
        lines->doubt = "they start in inlined code, so it may also be a loop around this one";
    return loop;
}

// gcc starts the ranges of all loops of an OpenMP nest on the directive's line. For any but the
// outermost of them, this returns the loop around the row's child. Otherwise NULL.
static const Construct *next_level_up(const Placement *placement, const Lines *lines)
{
    const Row *previous = placement[-1].row;
    const Construct *top = loop_at(lines->file, lines->first),
                    *outer = lines->child ? outer_loop(lines->child) : NULL;
    bool stamped = top && lines->first < top->header.start.line && previous->kind == ROW_LOOP &&
                   previous->has_children && previous->first_line == placement->row->first_line;
    return stamped && outer && construct_holds(top, outer) && loop_holds_line(outer, lines->last)
               ? outer
               : NULL;
}

// For a range whose ends decide nothing: the loop around the row's child, if that is in the group's
// own function.
static const Construct *loop_around_own_child(const RowGroup *group, Lines *lines)
{
    const Construct *outer = lines->child ? outer_loop(lines->child) : NULL;
    lines->doubt = "its ends lie in no loop, and this one holds its inner loop";
    return outer && group->function && construct_holds(group->function, outer) &&
                   outlined_around(outer) == outlined_around(lines->child)
               ? outer
               : NULL;
}

// Tries the cases above, from the most to the least certain. NULL when none applies.
static const Construct *find_loop(Placing *placing, const RowGroup *group,
                                  const Placement *placement, Lines *lines)
{
    const Row *row = placement->row;
    const Construct *loop = next_level_up(placement, lines);
    loop = loop ? loop : outer_at_first_line(lines);
    if (loop)
        return loop;
    if (function_at(lines->file, lines->first) != function_at(lines->file, lines->last) &&
        !keep_one_end(placing, group, lines))
        return loop_around_own_child(group, lines);
    const Construct *function = function_at(lines->file, lines->last);
    const Construct *child =
        function && lines->child && construct_holds(function, lines->child) ? lines->child : NULL;
    // The first line of a scattered range may lie far above the loop, so the last is tried alone.
    loop = child && row->scattered ? innermost_holding(lines->file, lines->last, lines->last, child)
                                   : NULL;
    if (!loop || loop == child)
        loop = innermost_holding(lines->file, lines->first, lines->last, child);
    if (loop)
        return row->scattered || lines->first != placement->first
                   ? around_child(placing, placement->first, lines, loop)
                   : loop;
    loop = loop_at_one_end(lines, child);
    if (loop && !row->scattered && !loop_starts_at(loop, lines->first))
        lines->doubt = "only one end of its range lies in a loop";
    return loop;
}

// A library such as Kokkos runs a class's operator() as the body of its own loop. Returns that
// operator when it holds the range and the row's symbol names its class.
static const Construct *functor_at(const RowGroup *group, const Placement *loop)
{
    const Construct *function = function_at(loop->file, loop->first);
    if (!function || !group->symbol.is_template || loop->first == loop->last ||
        !construct_holds_line(function, loop->last) || !same_string(function->name, "operator()"))
        return NULL;
    const char *class_name = scope_last_name(function->scope);
    return *class_name && strstr(group->head->row->full_name, class_name) ? function : NULL;
}

// Loop headers in several arms of an #if may share one body, and `last` is the last of them.
// Returns the one that was built, or refuses the row and returns NULL.
static const Construct *choose_header(Placing *placing, const RowGroup *group, Placement *loop,
                                      const Construct *last)
{
    Constructs headers = {0};
    for (const Construct *header = last; header; header = header->earlier_header) {
        if (loop_starts_at(header, loop->first) || !last->earlier_header ||
            last->kind != CONSTRUCT_LOOP)
            return header;
        ARRAY_PUSH(placing->arena, &headers, header);
    }
    headers = maybe_compiled(placing, group, &headers);
    if (headers.count == 1)
        return headers.items[0];
    refuse(loop, UNPLACED_AMBIGUOUS,
           "several arms of an #if have a header for this loop; give the build's -D flags after "
           "--, or use --map");
    loop->candidates = places_text(placing->arena, &headers);
    return NULL;
}

static void place_loop(Placing *placing, RowGroup *group, Placement *loop)
{
    const Row *row = loop->row;
    const Placement *next = loop + 1;
    bool has_child =
        row->has_children && next < group->loops.items + group->loops.count && next->construct;
    Lines lines = {loop->file,
                   loop->first,
                   loop->last,
                   has_child && next->construct->file == loop->file ? next->construct : NULL,
                   has_child ? construct_enclosing(next->construct, CONSTRUCT_FUNCTION) : NULL,
                   loop->doubt};
    const Construct *construct = find_loop(placing, group, loop, &lines);
    construct = construct ? construct : functor_at(group, loop);
    construct = construct ? choose_header(placing, group, loop, construct) : NULL;
    if (!construct)
        return;
    // No chain of calls to this loop is known. It may pass through files that were never read, so a
    // loop in another file is still accepted if it holds the whole range.
    if (!can_have_inlined(placing, group, construct)) {
        if (construct->file == group->function->file ||
            range_fit(loop->file, loop->first, loop->last) < FIT_WITHIN)
            return;
        if (range_fit(loop->file, loop->first, loop->last) < FIT_START)
            lines.doubt = "it seems to be inlined, but no call to its function was found";
    }
    if (!row->first_line && !lines.doubt)
        lines.doubt = "the report gives only its last line";
    const char *evidence = arena_printf(placing->arena, "the report's lines %u to %u",
                                        row->first_line, row->last_line);
    place(loop, collapsed_outermost(construct), lines.doubt != NULL,
          lines.doubt ? arena_printf(placing->arena, "%s; %s", evidence, lines.doubt) : evidence);
}

void place_loops(Placing *placing, RowGroup *group)
{
    // Backwards, so that each row's child has its place first.
    for (size_t i = group->loops.count; i-- > 0;) {
        Placement *loop = &group->loops.items[i];
        if (is_open(loop) && loop->file && loop->last && !group->head->refusal)
            place_loop(placing, group, loop);
    }
}

// Refuses a loop row that no step could place, with the most likely reason.
static void refuse_loop(Placing *placing, Placement *loop)
{
    const Row *row = loop->row;
    Arena *arena = placing->arena;
    if (!row->file || !row->last_line) {
        refuse(loop, UNPLACED_NO_LINES, "the report has no lines for it; rebuild with -g");
    } else if (!loop->file) {
        refuse(
            loop, UNPLACED_NOT_FOUND,
            arena_printf(
                arena,
                "it was inlined from %s, which is not in the tree; its time counts for its hotspot",
                row->file));
    } else {
        Constructs ends = {0};
        for (int i = 0; i < 2; i++) {
            const Construct *end = loop_at(loop->file, i ? loop->last : loop->first);
            if (end)
                add_once(arena, &ends, end);
        }
        const char *lines = arena_printf(arena, "lines %u to %u of %s", row->first_line,
                                         row->last_line, loop->file->path);
        if (ends.count)
            refuse(loop, UNPLACED_AMBIGUOUS,
                   arena_printf(arena, "no one loop holds %s; use --map", lines));
        else
            refuse(loop, UNPLACED_NOT_FOUND,
                   arena_printf(arena,
                                "%s have no loop, so the compiler made this one of a copy, a macro "
                                "or a tail call; its time counts for its hotspot",
                                lines));
        loop->candidates = places_text(arena, &ends);
    }
}

// Whether the range lies in code that has no loop of its own: an accessor, or an intrinsic.
static bool is_in_accessor(const RowGroup *group, const Placement *loop)
{
    if (!loop->file)
        return loop->row->file &&
               (ends_with(loop->row->file, "intrin.h") || starts_with(loop->row->file, "arm_"));
    const Construct *function = function_at(loop->file, loop->last);
    // A range over several functions with inner loops may hold a whole inlined loop.
    bool one_function = function == function_at(loop->file, loop->first);
    return function && (one_function || !loop->row->has_children) &&
           !construct_holds(function, group->head->construct) &&
           range_fit(loop->file, loop->first, loop->last) == FIT_NONE;
}

// The only loop of the head's construct that the row can be, or NULL.
static const Construct *loop_by_region(Placing *placing, const RowGroup *group,
                                       const Placement *loop)
{
    const Construct *scope = group->head->construct, *bound = bound_loop(scope);
    Constructs loops = constructs_within(placing->arena, scope, CONSTRUCT_LOOP);
    bool accessor = is_in_accessor(group, loop);
    if (accessor && loops.count &&
        collapsed_outermost(loops.items[loops.count - 1]) == loops.items[0])
        return loops.items[0];
    // Everything that a worksharing loop's region runs is within that loop.
    bool outermost = loop->row->nesting_known ? !loop->row->parent : loop == group->loops.items;
    bool only_loop = group->loops.count == 1 && (accessor || loops.count == 1);
    return bound && outermost && (only_loop || (accessor && loop->row->has_children)) ? bound
                                                                                      : NULL;
}

void place_loops_by_region(Placing *placing, RowGroup *group)
{
    ARRAY_EACH (loop, &group->loops) {
        if (group->head->refusal && (loop->construct || is_open(loop)))
            refuse(loop, group->head->reason, group->head->refusal);
        if (!is_open(loop))
            continue;
        const Construct *construct = loop_by_region(placing, group, loop);
        if (construct)
            place(
                loop, construct, true,
                "the report's lines name no loop, and its region or function leaves only this one");
        else
            refuse_loop(placing, loop);
    }
}
