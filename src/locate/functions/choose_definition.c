// Chooses one definition for each row, among overloads and the arms of an #if.
#include "placing.h"

static size_t lines_held(const Unit *unit, const Construct *function)
{
    const char *base_name = path_base_name(function->file->path);
    size_t held = 0;
    ARRAY_EACH (loop, &unit->loops)
        if (loop->file == function->file)
            held += construct_holds_line(function, loop->first) +
                    construct_holds_line(function, loop->last);
    ARRAY_EACH (span, &unit->head->row->spans)
        if (same_string(path_base_name(span->path), base_name))
            held += construct_holds_line(function, span->first_line) +
                    construct_holds_line(function, span->last_line);
    return held;
}

static void narrow_by_lines(Unit *unit)
{
    size_t most = 0;
    ARRAY_EACH (function, &unit->definitions) {
        size_t held = lines_held(unit, *function);
        most = held > most ? held : most;
    }
    ARRAY_KEEP(function, &unit->definitions, lines_held(unit, *function) == most);
}

// An overload may have inlined another, so the signature comes before the lines.
static void narrow_by_signature(Arena *arena, Unit *unit)
{
    bool any = false;
    ARRAY_EACH (function, &unit->definitions)
        any |= signature_fit(arena, &unit->symbol, *function) >= 0;
    if (any)
        ARRAY_KEEP(function, &unit->definitions,
                   signature_fit(arena, &unit->symbol, *function) >= 0);
}

static void narrow_by_directives(Arena *arena, Unit *unit)
{
    bool any = false;
    ARRAY_EACH (function, &unit->definitions)
        any |= outlined_within(arena, *function).count > 0;
    if (any && unit->symbol.outlining != OUTLINED_NO && !unit->symbol.in_lambda)
        ARRAY_KEEP(function, &unit->definitions, outlined_within(arena, *function).count > 0);
}

static void narrow(Placing *placing, Unit *unit)
{
    narrow_by_signature(placing->arena, unit);
    narrow_by_lines(unit);
    narrow_by_directives(placing->arena, unit);
    Constructs compiled = maybe_compiled(placing, unit, &unit->definitions);
    if (compiled.count)
        unit->definitions = compiled;
}

static Units *units_of(Placing *placing, const Construct *function)
{
    return TABLE_ENTRY(placing->arena, &placing->units_by_function, Units, &function,
                       sizeof function);
}

// The definition that another row of the same symbol and build has found, as f does for
// f.extracted.
static const Construct *choice_of_another_row(Placing *placing, const Unit *unit)
{
    ARRAY_EACH (function, &unit->definitions)
        ARRAY_EACH (other, units_of(placing, *function))
            if (!unit->symbol.cut_off && same_string((*other)->symbol.plain, unit->symbol.plain) &&
                rows_share_a_run(placing->profile, unit->head->row, (*other)->head->row))
                return *function;
    return NULL;
}

static void adopt(Placing *placing, Unit *unit, const Construct *function)
{
    unit->function = function;
    if (function)
        ARRAY_PUSH(placing->arena, units_of(placing, function), unit);
}

void choose_functions(Placing *placing)
{
    ARRAY_EACH (unit, &placing->units) {
        if (!unit->function && unit->definitions.count > 1)
            narrow(placing, unit);
        if (!unit->head->refusal)
            adopt(placing, unit,
                  !unit->function && unit->definitions.count == 1 ? unit->definitions.items[0]
                                                                  : unit->function);
    }
    ARRAY_EACH (unit, &placing->units) {
        if (unit->function || !is_open(unit->head) || unit_is_anonymous(unit))
            continue;
        adopt(placing, unit, choice_of_another_row(placing, unit));
        if (!unit->definitions.count) {
            refuse_unit(unit, UNPLACED_NOT_FOUND,
                        arena_printf(placing->arena,
                                     "no function %s in the tree; check --src, or use --map",
                                     unit->symbol.name));
        } else if (!unit->function) {
            refuse_unit(
                unit, UNPLACED_AMBIGUOUS,
                arena_printf(placing->arena,
                             "%zu definitions of %s fit equally well; use --binary or --map",
                             unit->definitions.count, unit->symbol.name));
            unit->head->candidates = places_text(placing->arena, &unit->definitions);
        }
    }
}

Units sibling_units(Placing *placing, const Unit *unit)
{
    Units siblings = {0};
    ARRAY_EACH (other, units_of(placing, unit->function))
        if (*other == unit ||
            rows_share_a_run(placing->profile, unit->head->row, (*other)->head->row))
            ARRAY_PUSH(placing->arena, &siblings, *other);
    return siblings;
}
