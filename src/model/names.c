// What sites and reasons are called.
#include "ovannotate/model/names.h"

#include "ovannotate/source/queries/contents.h"

static const char *loop_title(const Site *site)
{
    const Construct *loop = site->construct;
    if (loop->kind != CONSTRUCT_LOOP)
        return "kernel body";
    if (loop->form == LOOP_ARRAY)
        return "array statement";
    if (loop->parent && loop->parent->kind == CONSTRUCT_DIRECTIVE && loop->parent->collapse > 1)
        return "collapsed loop nest";
    if (construct_has_loops(loop) || site->children.count)
        return "outer loop";
    return construct_enclosing(loop->parent, CONSTRUCT_LOOP) ? "inner loop" : "loop";
}

static const char *region_title(const Construct *construct)
{
    static const char *const kinds[][2] = {{"target", "target region"},
                                           {"parallel", "parallel region"},
                                           {"teams", "teams region"},
                                           {"taskloop", "taskloop"},
                                           {"task", "task"}};
    for (size_t i = 0; construct->kind == CONSTRUCT_DIRECTIVE && i < COUNT_OF(kinds); i++)
        if (directive_has_word(construct, kinds[i][0]))
            return kinds[i][1];
    return construct->kind == CONSTRUCT_LAMBDA ? "parallel kernel" : "parallel region";
}

const char *site_title(Arena *arena, const Site *site)
{
    const Construct *construct = site->construct;
    if (site->kind == SITE_LOOP)
        return loop_title(site);
    if (site->kind == SITE_FUNCTION && construct->kind == CONSTRUCT_FUNCTION)
        return arena_printf(arena, "%s %s",
                            construct->is_program           ? "program"
                            : source_is_fortran(site->file) ? "procedure"
                                                            : "function",
                            site->function);
    const char *what = site->kind == SITE_REGION             ? region_title(construct)
                       : construct->kind == CONSTRUCT_LAMBDA ? "lambda"
                                                             : "code";
    return *site->function ? arena_printf(arena, "%s in %s", what, site->function) : what;
}

const char *site_kind_name(SiteKind kind)
{
    return (const char *[]){"region", "function", "loop"}[kind];
}

const char *unplaced_reason_name(UnplacedReason reason)
{
    return (const char *[]){"runtime",  "library",  "not-found", "ambiguous",
                            "nameless", "no-lines", "changed",   "gone"}[reason];
}
