// Infers the directive of a loopless region from the same region in another run. Time alone
// misleads, as compilers move work into library calls: each inference needs a second witness.
#include "placing.h"

#include "ovannotate/symbols/origin.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Twins' coverages differ by at most the first ratio, and any rival's by at least the second.
#define ALIKE 1.2
#define APART 1.5
// Rows that also share a clang number may differ more, as they come from other machines.
#define ALIKE_BY_NUMBER 2.0
#define APART_BY_NUMBER 3.0
// Below this coverage, two rounded figures agree by chance.
#define LEAST_COVERAGE 0.3
// How far apart two regions of one file can lie, for each directive between them.
enum { BYTES_PER_REGION = 16 << 10 };

typedef struct {
    Placing *placing;
    Units *by_run; // the application's rows that have enough time to compare: a few hundred at most
} Twins;

static double coverage(const Twins *twins, const Unit *unit, size_t run)
{
    return row_figures(twins->placing->profile, unit->head->row, run)->coverage;
}

static double ratio(double a, double b)
{
    return a > b ? a / b : b / a;
}

static bool is_nameless(const Unit *unit)
{
    return unit->symbol.outlining == OUTLINED_CLANG && !unit->symbol.name;
}

static const Construct *proven_directive(const Unit *unit)
{
    const Construct *construct = unit->head->construct;
    return construct && !unit->head->inferred && construct->kind == CONSTRUCT_DIRECTIVE ? construct
                                                                                        : NULL;
}

typedef bool Rivalry(const Unit *unit, const Unit *other);

static bool any_row(const Unit *unit, const Unit *other)
{
    return unit && other;
}

static bool same_function(const Unit *unit, const Unit *other)
{
    return other->kind != SITE_FUNCTION && other->head->construct
               ? construct_holds(unit->function, other->head->construct)
               : other->function == unit->function && is_open(other->head);
}

static bool same_number(const Unit *unit, const Unit *other)
{
    return is_nameless(other) && other->symbol.number == unit->symbol.number;
}

// The one rival in a run whose coverage is like `wanted`, when every other one is far from it.
static const Unit *lone_match(const Twins *twins, const Unit *unit, size_t run, double wanted,
                              Rivalry *is_rival)
{
    double alike = is_rival == same_number ? ALIKE_BY_NUMBER : ALIKE,
           apart = is_rival == same_number ? APART_BY_NUMBER : APART;
    const Unit *match = NULL;
    ARRAY_EACH (other, &twins->by_run[run]) {
        double distance = ratio(coverage(twins, *other, run), wanted);
        if (distance >= apart || !is_rival(unit, *other))
            continue;
        if (match || distance > alike)
            return NULL;
        match = *other;
    }
    return match;
}

static const Unit *unit_at(const Twins *twins, size_t run, const Construct *directive)
{
    ARRAY_EACH (unit, &twins->by_run[run])
        if ((*unit)->head->construct == directive)
            return *unit;
    return NULL;
}

// The directive on which all other runs with a twin of this row agree.
static const Construct *twin_directive(const Twins *twins, const Unit *unit, size_t run,
                                       Rivalry *is_rival, size_t *twin_run)
{
    double wanted = coverage(twins, unit, run);
    const Construct *found = NULL;
    if (lone_match(twins, unit, run, wanted, is_rival) != unit)
        return NULL;
    for (size_t other = 0; other < twins->placing->profile->runs.count; other++) {
        const Unit *twin =
            figures_present(row_figures(twins->placing->profile, unit->head->row, other))
                ? NULL
                : lone_match(twins, unit, other, wanted, is_rival);
        const Construct *directive = twin ? proven_directive(twin) : NULL;
        if (!directive)
            continue;
        if (found && found != directive)
            return NULL;
        found = directive;
        *twin_run = other;
    }
    return found && !unit_at(twins, run, found) ? found : NULL;
}

static Constructs file_directives(Arena *arena, const Construct *directive, long *index)
{
    Constructs directives = {0};
    ARRAY_EACH (construct, &directive->file->outline->constructs) {
        if (*construct == directive)
            *index = (long)directives.count;
        if (outlined_around(*construct) == *construct)
            ARRAY_PUSH(arena, &directives, *construct);
    }
    return directives;
}

// clang counts up through a file: once for each region, twice with -g, and once for each string.
static bool number_fits(const Construct *directive, long index, long number)
{
    const SourceFile *file = directive->file;
    long strings = 0;
    for (size_t i = outline_token_from(file->outline, directive->range.end.offset); i-- > 0;)
        strings +=
            !file->outline->tokens.items[i].in_directive && *token_text(file, i).bytes == '"';
    return index == 0 ? number < 0 : number >= index && number <= 2 * index + strings;
}

// The directive that `other` must be if it lies in the same file as `unit`, by their numbers and
// addresses, provided that the twin run gives that directive the same time.
static const Construct *neighbour_directive(const Twins *twins, const Unit *unit, const Unit *other,
                                            const Constructs *directives, long index, size_t run,
                                            size_t twin_run)
{
    long gap =
        (long)fmax(0, (double)other->symbol.number) - (long)fmax(0, (double)unit->symbol.number);
    double distance = (double)other->symbol.address - (double)unit->symbol.address;
    if (!is_nameless(other) || !other->symbol.address || !unit->symbol.address ||
        distance * (double)gap <= 0)
        return NULL;
    for (long step = 2; step >= 1; step--) {
        long at = index + gap / step;
        if (gap % step || at < 0 || at >= (long)directives->count ||
            fabs(distance) > (double)(BYTES_PER_REGION * labs(gap / step)) ||
            (other->symbol.number < 0) != (at == 0))
            continue;
        const Unit *twin = unit_at(twins, twin_run, directives->items[at]);
        if (twin && proven_directive(twin) &&
            ratio(coverage(twins, twin, twin_run), coverage(twins, other, run)) <= ALIKE)
            return directives->items[at];
    }
    return NULL;
}

static void infer(const Twins *twins, Unit *unit, const Construct *directive, size_t twin_run,
                  const char *witness)
{
    unit->kind = SITE_REGION;
    place(unit->head, directive, true,
          arena_printf(twins->placing->arena, "its time matches this region's in %s, and %s",
                       twins->placing->profile->runs.items[twin_run].name, witness));
}

static void infer_nameless(const Twins *twins, Unit *unit, size_t run)
{
    size_t twin_run = 0;
    const Construct *directive =
        unit->symbol.number > 0 ? twin_directive(twins, unit, run, same_number, &twin_run) : NULL;
    if (directive) {
        infer(twins, unit, directive, twin_run, "so does its number");
        return;
    }
    directive = twin_directive(twins, unit, run, any_row, &twin_run);
    if (!directive)
        return;
    long index = 0;
    Constructs directives = file_directives(twins->placing->arena, directive, &index);
    bool witnessed = number_fits(directive, index, unit->symbol.number);
    ARRAY_EACH (other, &twins->by_run[run]) {
        const Construct *neighbour =
            neighbour_directive(twins, unit, *other, &directives, index, run, twin_run);
        witnessed |= neighbour != NULL;
        if (neighbour && is_open((*other)->head) && !unit_at(twins, run, neighbour))
            infer(twins, *other, neighbour, twin_run,
                  "its number and address fit those of another region of the file");
    }
    if (witnessed)
        infer(twins, unit, directive, twin_run, "its number fits the file's regions");
    else
        ARRAY_PUSH(twins->placing->arena, &unit->possible, directive);
}

static void infer_within_function(const Twins *twins, Unit *unit, size_t run)
{
    size_t twin_run = 0;
    const Construct *directive = twin_directive(twins, unit, run, same_function, &twin_run);
    ARRAY_EACH (possible, &unit->possible)
        if (*possible == directive)
            infer(twins, unit, directive, twin_run, "it names the same function");
}

// Two reports that have one name with one address are of the same binary, where each name is
// unique.
static void copy_from_same_build(Placing *placing)
{
    Arena *arena = placing->arena;
    Table by_name = {0}, same_build = {0};
    for (int pass = 0; pass < 3; pass++) {
        ARRAY_EACH (unit, &placing->units) {
            const Row *row = unit->head->row;
            Units *namesakes = TABLE_ENTRY(arena, &by_name, Units, row->name, strlen(row->name));
            if (pass == 0 && unit->head->construct && unit->symbol.outlining != OUTLINED_NO)
                ARRAY_PUSH(arena, namesakes, unit);
            if (pass == 0 || !is_open(unit->head))
                continue;
            ARRAY_EACH (other, namesakes) {
                size_t pair[] = {row->report, (*other)->head->row->report};
                bool *same = TABLE_ENTRY(arena, &same_build, bool, pair, sizeof pair);
                *same |= pair[0] != pair[1] && unit->symbol.address;
                // A comparison joins rows of several builds under one name that has no address.
                bool one_build =
                    unit->symbol.address ||
                    placing->profile->reports.items[row->report].kind != REPORT_COMPARISON;
                if (pass == 2 && *same && one_build && is_open(unit->head)) {
                    unit->kind = (*other)->kind;
                    unit->shared = (*other)->shared;
                    place(unit->head, (*other)->head->construct, true,
                          arena_printf(arena,
                                       "%s, of the same binary, has this symbol with its loops",
                                       placing->profile->reports.items[pair[1]].path));
                }
            }
        }
    }
}

void infer_from_other_runs(Placing *placing)
{
    size_t run_count = placing->profile->runs.count;
    if (placing->profile->kind != REPORT_COMPARISON)
        return;
    copy_from_same_build(placing);
    Twins twins = {placing, ARENA_NEW_ARRAY(placing->arena, Units, run_count)};
    for (size_t run = 0; run < run_count; run++)
        ARRAY_EACH (unit, &placing->units)
            if (coverage(&twins, unit, run) >= LEAST_COVERAGE / APART_BY_NUMBER &&
                row_origin(unit->head->row) <= ORIGIN_SHARED_LIBRARY)
                ARRAY_PUSH(placing->arena, &twins.by_run[run], unit);
    for (size_t run = 0; run < run_count; run++) {
        ARRAY_EACH (unit, &twins.by_run[run]) {
            if (!is_open((*unit)->head) || coverage(&twins, *unit, run) < LEAST_COVERAGE)
                continue;
            if (is_nameless(*unit))
                infer_nameless(&twins, *unit, run);
            else if ((*unit)->function)
                infer_within_function(&twins, *unit, run);
        }
    }
}
