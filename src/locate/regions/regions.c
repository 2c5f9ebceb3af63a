// Places each function row: at its function, or at the directive that it was outlined from.
#include "placing.h"

#include <string.h>

// The lambda that the symbol names, where its loops or its being the only one show it.
static const Construct *scope_of(Placing *placing, const Unit *unit)
{
    if (!unit->function || !unit->symbol.in_lambda)
        return unit->function;
    Constructs lambdas = constructs_within(placing->arena, unit->function, CONSTRUCT_LAMBDA);
    const Placement *loop = hottest_loop(placing, unit);
    ARRAY_EACH (lambda, &lambdas)
        if (loop && construct_holds(*lambda, loop->construct))
            return *lambda;
    // gcc's {lambda()#2} has at least one before it: it counts them all, or those of one signature.
    long position = 0, last = (long)lambdas.count;
    ARRAY_KEEP(lambda, &lambdas, ++position >= unit->symbol.lambda_number || position == last);
    if (unit->symbol.outlining != OUTLINED_NO)
        ARRAY_KEEP(lambda, &lambdas, outlined_within(placing->arena, *lambda).count > 0);
    return lambdas.count == 1 ? lambdas.items[0] : NULL;
}

// The outermost directives that hold the unit's loops.
static Constructs directives_by_loops(Placing *placing, const Unit *unit)
{
    // gcc and clang outline before they inline, so their symbols name the directive's function.
    bool may_be_inlined = !unit->function || unit->symbol.outlining == OUTLINED_UNNUMBERED ||
                          unit->symbol.outlining == OUTLINED_AT_LINE;
    Constructs holders = {0}, directives = {0};
    ARRAY_EACH (loop, &unit->loops) {
        const Construct *directive = outlined_around(loop->construct);
        if (directive && (may_be_inlined || construct_holds(unit->function, directive)))
            add_once(placing->arena, &holders, directive);
    }
    ARRAY_EACH (directive, &holders) {
        bool is_inner = false;
        ARRAY_EACH (other, &holders)
            is_inner |= other != directive && construct_holds(*other, *directive);
        // Directives in several arms of an #if may share one body.
        for (const Construct *twin = *directive; twin && !is_inner; twin = twin->twin)
            if (outlined_around(twin) == twin)
                add_once(placing->arena, &directives, twin);
    }
    return directives.count > 1 ? maybe_compiled(placing, unit, &directives) : directives;
}

// An outlined function's first instructions have its directive's line.
static const Construct *directive_by_spans(Placing *placing, const Unit *unit)
{
    Constructs found = {0};
    ARRAY_EACH (span, &unit->head->row->spans) {
        SourceFiles files = tree_namesakes(placing->tree, path_base_name(span->path));
        ARRAY_EACH (file, &files) {
            const Construct *directive =
                (*file)->outline
                    ? outlined_around(outline_construct_at((*file)->outline, span->first_line))
                    : NULL;
            if (directive && span->first_line <= directive->header.end.line + 1 &&
                construct_holds_line(directive, span->last_line) &&
                (!unit->function || construct_holds(unit->function, directive)))
                add_once(placing->arena, &found, directive);
        }
    }
    return found.count == 1 ? found.items[0] : NULL;
}

static bool holds_all(const Construct *outer, const Constructs *constructs)
{
    ARRAY_EACH (construct, constructs)
        if (!construct_holds(outer, *construct) && !are_alternatives(outer, *construct))
            return false;
    return true;
}

// Intel's compilers inline first, so a caller's name may stand for its callee's region.
static void add_inlinable_directives(Placing *placing, Unit *unit)
{
    if (unit->symbol.outlining != OUTLINED_UNNUMBERED || strstr(unit->head->row->name, ".omp_par"))
        return;
    ARRAY_EACH (call, &unit->function->calls) {
        Constructs callees = functions_named(placing, call->name);
        ARRAY_EACH (callee, &callees) {
            Constructs directives = (*callee)->file == unit->function->file
                                        ? outlined_within(placing->arena, *callee)
                                        : (Constructs){0};
            ARRAY_EACH (directive, &directives)
                add_once(placing->arena, &unit->possible, *directive);
        }
    }
}

// Of several directives, only one may lead to the function that the loops were inlined from.
static void narrow_by_calls(Placing *placing, Unit *unit)
{
    const Placement *loop = hottest_loop(placing, unit);
    const Construct *callee =
        loop ? construct_enclosing(loop->construct, CONSTRUCT_FUNCTION) : NULL;
    bool any = false;
    ARRAY_EACH (directive, &unit->possible)
        any |= callee && leads_to(placing, *directive, callee);
    if (any)
        ARRAY_KEEP(directive, &unit->possible, leads_to(placing, *directive, callee));
}

static Constructs directives_in_lambdas(Arena *arena, const Construct *function)
{
    Constructs lambdas = constructs_within(arena, function, CONSTRUCT_LAMBDA), all = {0};
    ARRAY_EACH (lambda, &lambdas) {
        Constructs directives = outlined_within(arena, *lambda);
        ARRAY_EACH (directive, &directives)
            ARRAY_PUSH(arena, &all, *directive);
    }
    return all;
}

static void place_named_region(Placing *placing, Unit *unit, const Construct *scope,
                               const Constructs *by_loops)
{
    unit->possible = scope ? directives_by_number(placing, unit, scope)
                           : directives_in_lambdas(placing->arena, unit->function);
    bool numbered = unit->possible.count == 1 && holds_all(unit->possible.items[0], by_loops);
    const Construct *by_spans = directive_by_spans(placing, unit);
    if (by_loops->count == 1 && !(numbered && unit->symbol.outlining == OUTLINED_GCC)) {
        place_unit(placing, unit, SITE_REGION, by_loops->items[0], "it holds the row's loops",
                   NULL);
        return;
    }
    if (by_spans && !by_loops->count) {
        place_unit(placing, unit, SITE_REGION, by_spans, "the report gives its lines", NULL);
        return;
    }
    const char *doubt = unit->symbol.outlining == OUTLINED_NO
                            ? "the name is cut off, so the row may be the function's own"
                            : NULL;
    if (by_loops->count && !numbered) {
        unit->possible = *by_loops;
    } else if (!unit->possible.count && scope) {
        unit->possible = outlined_within(placing->arena, scope);
        doubt = "the symbol's number does not fit the function, which may have changed";
        // With several in the build, the one that is left may be any of them.
        if (sibling_units(placing, unit).count > 1 || unit->symbol.outlining == OUTLINED_AT_LINE)
            return;
    }
    if (!by_loops->count)
        add_inlinable_directives(placing, unit);
    if (unit->possible.count > 1)
        narrow_by_calls(placing, unit);
    if (unit->possible.count == 1)
        place_unit(placing, unit, SITE_REGION, unit->possible.items[0],
                   arena_printf(placing->arena, "the only directive in %s that the symbol can mean",
                                unit->function->name),
                   doubt);
}

// The lambda or functor that has most of the unit's time, when a library runs it.
static const Construct *kernel_of(const Placing *placing, const Unit *unit,
                                  const Constructs *by_loops)
{
    const Placement *loop = hottest_loop(placing, unit);
    const Construct *kernel = NULL;
    for (const Construct *outer = loop ? loop->construct : NULL; outer; outer = outer->parent) {
        if (outer->kind == CONSTRUCT_DIRECTIVE && directive_is_outlined(outer))
            return NULL;
        if (outer->kind == CONSTRUCT_LAMBDA ||
            (outer == loop->construct && outer->kind == CONSTRUCT_FUNCTION))
            kernel = outer;
    }
    // A lambda that the region's own function defines is a helper of that region.
    const Construct *host = construct_enclosing(
        by_loops->count ? by_loops->items[0] : unit->function, CONSTRUCT_FUNCTION);
    return kernel && (!host || (host->is_template && !construct_holds(host, kernel))) ? kernel
                                                                                      : NULL;
}

// A static function's callers are all in its file.
static Constructs directives_that_call(Placing *placing, const Construct *function)
{
    Constructs callers = {0};
    ARRAY_EACH (construct, &function->file->outline->constructs)
        if (outlined_around(*construct) == *construct && !construct_holds(function, *construct) &&
            leads_to(placing, *construct, function))
            ARRAY_PUSH(placing->arena, &callers, *construct);
    return callers;
}

// Whether a template's instances differ by more than types: it takes a callable, or has loops
// from elsewhere.
static bool runs_callers_code(const Unit *unit, const Construct *directive)
{
    const Construct *function = construct_enclosing(directive, CONSTRUCT_FUNCTION);
    if (!function || !function->is_template)
        return false;
    ARRAY_EACH (loop, &unit->loops)
        if (loop->construct && !construct_holds(function, loop->construct))
            return true;
    ARRAY_EACH (parameter, &function->parameters) {
        const char *space = strrchr(*parameter, ' ');
        if (strstr(*parameter, "&&"))
            return true;
        ARRAY_EACH (call, &function->calls)
            if (space && same_string(space + 1, call->name) && !strchr(*parameter, '<'))
                return true;
    }
    return false;
}

static void place_anonymous(Placing *placing, Unit *unit, SiteKind kind, const Constructs *by_loops)
{
    const Placement *loop = hottest_loop(placing, unit);
    const Construct *directive =
        by_loops->count == 1 ? by_loops->items[0] : directive_by_spans(placing, unit);
    unit->possible = *by_loops;
    if (kind == SITE_REGION && directive) {
        unit->shared = runs_callers_code(unit, directive);
        place_unit(placing, unit, kind, directive,
                   loop ? "it holds the row's loops" : "the report gives its lines",
                   loop && outlined_around(loop->construct) == directive ? loop->doubt : NULL);
        return;
    }
    const Construct *function =
        loop ? construct_enclosing(loop->construct, CONSTRUCT_FUNCTION) : NULL;
    if (!function || by_loops->count > 1)
        return;
    Constructs callers = kind == SITE_REGION && !function->is_template
                             ? directives_that_call(placing, function)
                             : (Constructs){0};
    if (callers.count == 1 && function->is_static) {
        place_unit(placing, unit, kind, callers.items[0],
                   arena_printf(placing->arena, "its loops were inlined from %s", function->name),
                   "no other directive in the file calls that");
        return;
    }
    unit->shared = true;
    place_unit(placing, unit, kind, loop->construct, "its time is in this loop",
               "nothing names the code that runs it, so choose that with --map");
    unit->head->candidates = places_text(placing->arena, &callers);
}

static bool runs_on_most_threads(const Profile *profile, const Row *row)
{
    for (size_t run = 0; run < profile->runs.count; run++) {
        double threads = row_figures(profile, row, run)->threads;
        if (threads > 1 && 2 * threads > profile->runs.items[run].threads)
            return true;
    }
    return false;
}

// A cut-off name has lost its suffix. It is the function's if a loop lies outside the directives.
static bool is_region(Placing *placing, const Unit *unit, const Construct *scope)
{
    if (!unit_looks_outlined(placing, unit) || unit->symbol.outlining != OUTLINED_NO || !scope)
        return unit_looks_outlined(placing, unit);
    ARRAY_EACH (loop, &unit->loops)
        if (loop->construct && construct_holds(scope, loop->construct) &&
            !outlined_around(loop->construct))
            return false;
    return outlined_within(placing->arena, scope).count > 0 &&
           (unit->loops.count || runs_on_most_threads(placing->profile, unit->head->row));
}

void place_head(Placing *placing, Unit *unit)
{
    if (!is_open(unit->head))
        return;
    const Construct *scope = scope_of(placing, unit);
    SiteKind kind = is_region(placing, unit, scope) ? SITE_REGION : SITE_FUNCTION;
    Constructs by_loops =
        kind == SITE_REGION ? directives_by_loops(placing, unit) : (Constructs){0};
    const Construct *kernel =
        kind == SITE_REGION || !unit->function ? kernel_of(placing, unit, &by_loops) : NULL;
    const char *name = unit->head->row->full_name;
    unit->shared = unit->symbol.is_template && !unit->symbol.in_lambda &&
                   (strstr(name, "lambda") || strstr(name, "$_"));
    if (kernel) {
        unit->shared = false;
        place_unit(placing, unit, kind, kernel, "most of its time is in this kernel",
                   "the directive is a library's");
    } else if (unit->from_binary) {
        unit->shared |= !unit->symbol.name && runs_callers_code(unit, unit->from_binary);
        place_unit(placing, unit,
                   unit->from_binary->kind == CONSTRUCT_DIRECTIVE ? SITE_REGION : SITE_FUNCTION,
                   unit->from_binary, "the binary's debug information", NULL);
    } else if (!unit->function) {
        place_anonymous(placing, unit, kind, &by_loops);
    } else if (kind == SITE_FUNCTION) {
        place_unit(placing, unit, kind, scope ? scope : unit->function, "the function of that name",
                   scope ? NULL : "the row is one of its lambdas");
    } else {
        place_named_region(placing, unit, scope, &by_loops);
    }
}
