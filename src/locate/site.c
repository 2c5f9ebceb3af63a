// What there is to say about one site.
#include "ovannotate/hotspots.h"

#include <math.h>

void site_move(Arena *arena, Site *site, const Construct *construct)
{
    const Construct *function = construct_enclosing(construct, CONSTRUCT_FUNCTION);
    site->file = construct->file;
    site->construct = construct;
    site->header = construct->header;
    site->range = construct->range;
    site->function = function ? construct_qualified_name(arena, function) : "";
    if (construct->holder && site->kind == SITE_REGION) {
        const Position *start = &construct->holder->range.start;
        Bytes line = source_line(site->file, start->line);
        uint32_t line_end = (uint32_t)(line.bytes + line.length - site->file->content.bytes);
        site->range = construct->holder->range;
        site->header = (Range){*start, site->range.end.line == start->line
                                           ? site->range.end
                                           : source_position(site->file, line_end)};
    }
}

static void unplace_rows(Context *context, Hotspots *hotspots, const Site *site,
                         UnplacedReason reason, const char *detail)
{
    ARRAY_EACH (row, &site->rows) {
        ARRAY_PUSH(context->arena, &hotspots->unplaced,
                   (Unplaced){.row = *row, .reason = reason, .detail = detail});
        for (size_t run = 0; !site->parent && run < hotspots->profile->runs.count; run++) {
            double coverage = fmax(0, row_figures(hotspots->profile, *row, run)->coverage);
            hotspots->accounting[run].placed = fmax(0, hotspots->accounting[run].placed - coverage);
            hotspots->accounting[run].unplaced += coverage;
        }
    }
    ARRAY_EACH (child, &site->children)
        unplace_rows(context, hotspots, *child, reason, detail);
}

static int by_row(const void *a, const void *b)
{
    return COMPARE(((const Unplaced *)a)->row->index, ((const Unplaced *)b)->row->index);
}

void site_remove(Context *context, Hotspots *hotspots, Site *site, UnplacedReason reason,
                 const char *detail)
{
    Sites *siblings = site->parent ? &site->parent->children : &hotspots->ranked;
    ARRAY_KEEP(sibling, siblings, *sibling != site);
    unplace_rows(context, hotspots, site, reason, detail);
    ARRAY_SORT(&hotspots->unplaced, by_row);
}

const Site *site_hotspot(const Site *site)
{
    while (site->parent)
        site = site->parent;
    return site;
}

double site_gain(const Site *site)
{
    double gain = NAN;
    ARRAY_EACH (hint, &site->hints)
        gain = fmax(gain, (*hint)->gain_seconds);
    ARRAY_EACH (child, &site->children)
        gain = fmax(gain, site_gain(*child));
    return gain;
}

static bool has_inner_loop(const Construct *construct)
{
    ARRAY_EACH (child, &construct->children)
        if ((*child)->kind == CONSTRUCT_LOOP || has_inner_loop(*child))
            return true;
    return false;
}

static const char *loop_title(const Site *site)
{
    const Construct *loop = site->construct;
    if (loop->kind != CONSTRUCT_LOOP)
        return "kernel body";
    if (loop->form == LOOP_ARRAY)
        return "array statement";
    if (loop->parent && loop->parent->kind == CONSTRUCT_DIRECTIVE && loop->parent->collapse > 1)
        return "collapsed loop nest";
    if (has_inner_loop(loop) || site->children.count)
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

const char *site_compiler_options(const Site *site)
{
    const Site *hotspot = site_hotspot(site);
    const char *options = NULL;
    ARRAY_EACH (row, &hotspot->rows) {
        // In a comparison each row may be another compiler's.
        if (options && (*row)->options && !same_string(options, (*row)->options))
            return NULL;
        options = options ? options : (*row)->options;
    }
    return options;
}
