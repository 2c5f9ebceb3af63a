// Reads how a region divides its work, so that advice on imbalance fits the source.
#include "rules.h"

#include "ovannotate/source/queries.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const char placement_advice[] =
    "check thread binding (OMP_PLACES, OMP_PROC_BIND), NUMA first touch and the work per rank";

static bool is_worksharing(const Construct *construct)
{
    return construct->kind == CONSTRUCT_DIRECTIVE &&
           (directive_has_word(construct, "for") || directive_has_word(construct, "do")) &&
           bound_loop(construct);
}

// The directive of the worksharing loop that has most of the time, or NULL.
static const Construct *worksharing_directive(Arena *arena, const Site *site)
{
    if (is_worksharing(site->construct))
        return site->construct;
    for (const Site *loop = site; loop->children.count;) {
        loop = loop->children.items[0];
        if (loop->construct->parent && is_worksharing(loop->construct->parent))
            return 2 * loop->percent > site->percent ? loop->construct->parent : NULL;
    }
    Constructs inner = constructs_within(arena, site->construct, CONSTRUCT_DIRECTIVE);
    ARRAY_KEEP(directive, &inner, is_worksharing(*directive));
    return inner.count == 1 && !site->children.count ? inner.items[0] : NULL;
}

static bool same_token(const SourceFile *file, size_t a, size_t b)
{
    Bytes left = token_text(file, a), right = token_text(file, b);
    return left.length == right.length && (source_is_fortran(file) ? strncasecmp : strncmp)(
                                              left.bytes, right.bytes, left.length) == 0;
}

static bool is_assigned(const SourceFile *file, size_t token)
{
    return token + 1 < file->outline->tokens.count &&
           file->outline->tokens.items[token].kind == TOKEN_IDENTIFIER &&
           token_is(file, token + 1, "=");
}

// Whether the inner loop's bounds use something that each iteration of the outer one sets.
static bool length_varies(const Construct *outer, const Construct *inner)
{
    const SourceFile *file = outer->file;
    size_t start = outline_token_from(file->outline, outer->header.start.offset);
    size_t first = outline_token_from(file->outline, inner->header.start.offset),
           end = outline_token_from(file->outline, inner->header.end.offset), counter = end;
    if (inner->form == LOOP_WHILE || inner->form == LOOP_DO)
        return true;
    for (size_t i = first; i < end; i++) {
        counter = counter == end && is_assigned(file, i) ? i : counter;
        if (file->outline->tokens.items[i].kind != TOKEN_IDENTIFIER ||
            (counter != end && same_token(file, i, counter)))
            continue;
        // `j = i; j < i + 3` slides without changing its length; `row[i]` to `row[i + 1]` does
        // change.
        bool subscript = token_is(file, i - 1, "[") || token_is(file, i - 1, "(");
        size_t uses = 0;
        for (size_t k = first; k < end; k++)
            uses += same_token(file, i, k);
        for (size_t k = start; k < first && (subscript || uses == 1); k++)
            if (is_assigned(file, k) && same_token(file, i, k))
                return true;
    }
    return false;
}

static const Call *call_within(const Construct *loop)
{
    const Construct *function = construct_enclosing(loop, CONSTRUCT_FUNCTION);
    if (!function)
        return NULL;
    ARRAY_EACH (call, &function->calls) {
        size_t token = outline_token_from(loop->file->outline, call->range.start.offset);
        bool inside = call->range.start.offset >= loop->header.end.offset &&
                      call->range.end.offset <= loop->range.end.offset;
        // In C++ and Fortran an array's element looks the same.
        if (inside &&
            (loop->file->language == LANGUAGE_C ? islower((unsigned char)call->name[0])
                                                : token_is(loop->file, token - 1, "call")))
            return call;
    }
    return NULL;
}

static const char *schedule_advice(Arena *arena, const Construct *directive)
{
    const char *schedule = directive_clause(arena, directive, "schedule");
    if (schedule && strcasestr(schedule, "runtime"))
        return "its schedule is set by OMP_SCHEDULE, so try dynamic or guided there";
    if (schedule && (strcasestr(schedule, "dynamic") || strcasestr(schedule, "guided")))
        return arena_printf(arena,
                            "it has schedule(%s) already, so see that there are many more chunks "
                            "than threads, and %s",
                            schedule, placement_advice);
    const Construct *loop = bound_loop(directive);
    Constructs inner = constructs_within(arena, loop, CONSTRUCT_LOOP);
    ARRAY_EACH (each, &inner)
        if (length_varies(loop, *each))
            return arena_printf(
                arena,
                "the length of the loop at line %u differs between iterations, so try "
                "schedule(dynamic) with a chunk size, or split the iterations by their work",
                (*each)->header.start.line);
    if (call_within(loop))
        return arena_printf(
            arena, "if the calls in the loop differ in cost, try schedule(dynamic); otherwise %s",
            placement_advice);
    return arena_printf(arena,
                        "nothing shows that its iterations differ, so see that they outnumber the "
                        "threads well, and %s",
                        placement_advice);
}

const char *balancing_advice(Arena *arena, const Site *site)
{
    const Construct *construct = site->construct;
    const Construct *directive = worksharing_directive(arena, site);
    if (directive)
        return schedule_advice(arena, directive);
    if (construct->kind != CONSTRUCT_DIRECTIVE)
        return arena_printf(arena,
                            "look at how its caller divides the work among the threads, and %s",
                            placement_advice);
    if (directive_has_word(construct, "task") || directive_has_word(construct, "taskloop"))
        return "make the tasks smaller or more even, so that every thread finds one until the end";
    if (directive_has_word(construct, "sections"))
        return "its sections differ in length, so split the longest, or use tasks";
    return arena_printf(arena,
                        "no one worksharing loop has its time, so look at how the code divides the "
                        "work itself, and %s",
                        placement_advice);
}
