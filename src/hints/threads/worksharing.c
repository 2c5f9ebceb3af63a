// Chooses the advice on imbalance from how the region divides its work. A dynamic schedule only
// helps when iterations differ in cost, so it is advised for
//
//     #pragma omp parallel for
//     for (i = 0; i < n; i++)
//         for (j = 0; j < i; j++) ...
//
// and not when the inner loop always runs to n. Then the advice is about binding and NUMA.
#include "worksharing.h"

#include "ovannotate/base/text.h"
#include "ovannotate/source/queries/calls.h"
#include "ovannotate/source/queries/contents.h"
#include "ovannotate/source/queries/directives.h"
#include "ovannotate/source/queries/loops.h"

#include <string.h>

// The advice, followed by the conjunction and what to check outside the code, if there is any.
static const char *with_placement(Arena *arena, const char *advice, const char *conjunction,
                                  const char *placement)
{
    return placement ? arena_printf(arena, "%s%s %s", advice, conjunction, placement) : advice;
}

// The directive of the worksharing loop that has most of the time, or NULL.
static const Construct *worksharing_directive(Arena *arena, const Site *site)
{
    if (is_worksharing_loop_directive(site->construct))
        return site->construct;
    for (const Site *loop = site; loop->children.count;) {
        loop = loop->children.items[0];
        if (loop->construct->parent && is_worksharing_loop_directive(loop->construct->parent))
            return 2 * loop->percent > site->percent ? loop->construct->parent : NULL;
    }
    Constructs inner = constructs_within(arena, site->construct, CONSTRUCT_DIRECTIVE);
    ARRAY_KEEP(directive, &inner, is_worksharing_loop_directive(*directive));
    return inner.count == 1 && !site->children.count ? inner.items[0] : NULL;
}

// The line of a loop inside whose length differs between the iterations, or 0. Where the loop could
// not be parsed, its tokens tell.
static unsigned line_of_uneven_loop(Loops *loops, const Construct *loop)
{
    const NestFacts *facts = loops_facts(loops, loop);
    if (facts && !facts->is_too_large) {
        ARRAY_EACH (inner, &facts->loops)
            if ((*inner)->parent && !(*inner)->is_inlined &&
                loop_length_moves_with(facts, *inner, facts->loop))
                return source_position(loop->file, (*inner)->node->start).line;
        return 0;
    }
    Constructs inside = constructs_within(loops->arena, loop, CONSTRUCT_LOOP);
    ARRAY_EACH (inner, &inside)
        if (loop_length_varies(loop, *inner))
            return (*inner)->header.start.line;
    return 0;
}

// The advice for a worksharing loop, from its schedule clause and its body.
static const char *schedule_advice(Loops *loops, const Construct *directive, const char *placement)
{
    Arena *arena = loops->arena;
    const char *schedule = directive_clause(arena, directive, "schedule");
    if (schedule && strcasestr(schedule, "runtime"))
        return "its schedule is set by OMP_SCHEDULE, so try dynamic or guided there";
    if (schedule && (strcasestr(schedule, "dynamic") || strcasestr(schedule, "guided")))
        return with_placement(
            arena,
            arena_printf(
                arena,
                "it has schedule(%s) already, so see that there are many more chunks than threads",
                schedule),
            ", and", placement);
    const Construct *loop = bound_loop(directive);
    unsigned line = line_of_uneven_loop(loops, loop);
    if (line)
        return arena_printf(
            arena,
            "the length of the loop at line %u differs between iterations, so try "
            "schedule(dynamic) with a chunk size, or split the iterations by their work",
            line);
    if (loop_has_call(loop))
        return with_placement(arena,
                              "if the calls in the loop differ in cost, try schedule(dynamic)",
                              "; otherwise", placement);
    return with_placement(
        arena,
        "nothing shows that its iterations differ, so see that they outnumber the threads well",
        ", and", placement);
}

const char *worksharing_advice(Loops *loops, const Site *site, const char *placement)
{
    Arena *arena = loops->arena;
    const Construct *construct = site->construct;
    bool is_directive = construct->kind == CONSTRUCT_DIRECTIVE;
    const Construct *directive = worksharing_directive(arena, site);
    if (directive)
        return schedule_advice(loops, directive, placement);
    if (!is_directive)
        return with_placement(arena, "look at how its caller divides the work among the threads",
                              ", and", placement);
    if (is_task_directive(construct))
        return "make the tasks smaller or more even, so that every thread finds one until the end";
    if (directive_has_word(construct, "sections"))
        return "its sections differ in length, so split the longest, or use tasks";
    return with_placement(
        arena,
        "no one worksharing loop has its time, so look at how the code divides the work itself",
        ", and", placement);
}
