// Finds which of a function's directives the number in a region's symbol can stand for.
//
//     void f() {                    gcc              clang
//     #pragma omp parallel for      f._omp_fn.0      f.omp_outlined
//     #pragma omp parallel          f._omp_fn.1      f.omp_outlined.3
//
// gcc counts exactly. clang's numbers only give the order, so they are compared with those of the
// function's other rows. An #if can remove a directive, so the count is made for each possible
// setting of the macros, and the result lists every directive that some setting gives.
#include "placing.h"

#include <stdlib.h>
#include <string.h>

// gcc numbered regions through the whole file until this version.
enum { GCC_NUMBERS_BY_FUNCTION = 9 };

typedef struct {
    Arena *arena;
    const Symbol *symbol;
    long highest;         // gcc: the largest ordinal that the function has in this build
    size_t before, after; // clang: the function's rows that are known to come before and after
    bool may_discard;     // `if constexpr` may have removed some directives
                          // take
    Constructs found;
} Search;

// How many numbers the directive takes. gcc makes one function for each of target, teams, parallel
// and task, but none for a `teams` within a `target`.
static long gcc_functions(const Construct *directive)
{
    const Construct *outer = outlined_around(directive->parent);
    bool target = directive_has_word(directive, "target");
    bool teams = directive_has_word(directive, "teams") && !target &&
                 !(outer && directive_has_word(outer, "target"));
    return target + teams + directive_has_word(directive, "parallel") +
           is_task_directive(directive);
}

// A task that copies an array or an object may get a copy function, which takes the next number.
static bool may_take_another_number(Arena *arena, const Construct *directive)
{
    const char *list = directive_clause(arena, directive, "firstprivate");
    const Construct *function = construct_enclosing(directive, CONSTRUCT_FUNCTION);
    if (!list || !function || !is_task_directive(directive))
        return false;
    for (size_t length; list += strspn(list, ", "), (length = strcspn(list, ", ")); list += length)
        if (!function_declares_scalar(function, arena_strndup(arena, list, length)))
            return true;
    return false;
}

// Adds the directives that can have the symbol's number when just `compiled` are compiled.
static void count_like_gcc(const Constructs *compiled, void *data)
{
    Search *search = data;
    long number = search->symbol->number, total = 0;
    ARRAY_EACH (directive, compiled)
        total += gcc_functions(*directive) + may_take_another_number(search->arena, *directive);
    if (search->highest >= total)
        return;
    // A directive's first number is `lowest`, plus up to `slack` for earlier tasks' copy functions.
    long lowest = 0, slack = 0;
    ARRAY_EACH (directive, compiled) {
        long functions = gcc_functions(*directive);
        // The report's highest number must exist too. So at most `spare` of the optional numbers
        // can be missing, and the others push this directive's number up.
        long spare = total - 1 - search->highest, least_slack = slack > spare ? slack - spare : 0;
        long least = search->may_discard ? lowest - spare : lowest + least_slack;
        if (functions && number >= least && number < lowest + slack + functions)
            add_once(search->arena, &search->found, *directive);
        lowest += functions;
        slack += may_take_another_number(search->arena, *directive);
    }
}

// clang's numbers have gaps but grow, so a directive can be the row's if it leaves room for the
// rows before and after. A symbol without a number is the function's first region.
static void count_like_clang(const Constructs *compiled, void *data)
{
    Search *search = data;
    if (search->before + search->after >= compiled->count)
        return;
    size_t last = search->symbol->number < 0 && !search->may_discard
                      ? 0
                      : compiled->count - 1 - search->after;
    for (size_t i = search->before; i <= last; i++)
        add_once(search->arena, &search->found, compiled->items[i]);
}

static bool numbers_run_through_file(const Placing *placing, const Row *row)
{
    long major = toolchain_reported(placing->toolchain, row->options)->version;
    return major > 0 && major < GCC_NUMBERS_BY_FUNCTION;
}

// Whether the two symbols take their numbers from the same count.
static bool same_series(const Symbol *a, const Symbol *b)
{
    return a->outlining == b->outlining && a->depth == b->depth &&
           a->is_debug_body == b->is_debug_body && same_string(a->plain, b->plain);
}

// Sets `highest`, `before` and `after` from the numbers of the function's other regions.
static void count_siblings(Placing *placing, const RowGroup *group, Search *search)
{
    RowGroups siblings = sibling_groups(placing, group);
    Table seen = {0};
    search->before = group->symbol.number >= 0;
    ARRAY_EACH (sibling, &siblings) {
        long number = (*sibling)->symbol.number;
        if (!same_series(&(*sibling)->symbol, &group->symbol) || number < 0 ||
            table_find(&seen, &number, sizeof number))
            continue;
        *table_slot(placing->arena, &seen, &number, sizeof number) = search;
        search->highest = number > search->highest ? number : search->highest;
        search->before += number < group->symbol.number;
        search->after += number > group->symbol.number;
    }
}

// Whether the directive is of a kind, and at a line or depth, that can have such a symbol.
static bool suits_symbol(const Symbol *symbol, const Construct *directive)
{
    switch (symbol->outlining) {
    case OUTLINED_AT_LINE:
        return symbol->number >= directive->header.start.line &&
               symbol->number <= directive->header.end.line;
    case OUTLINED_CLANG: {
        bool teams = directive_has_word(directive, "teams"),
             parallel = directive_has_word(directive, "parallel");
        unsigned depth = outlined_depth(directive);
        return (teams || parallel) && !directive_has_word(directive, "target") &&
               (symbol->depth == depth || (teams && parallel && symbol->depth == depth + 1));
    }
    default:
        return !symbol->is_task || is_task_directive(directive);
    }
}

Constructs directives_by_number(Placing *placing, const RowGroup *group, const Construct *scope)
{
    const Symbol *symbol = &group->symbol;
    Constructs directives = outlined_within(placing->arena, scope);
    ARRAY_KEEP(directive, &directives, suits_symbol(symbol, *directive));
    SettingVisitor *count = NULL;
    if (symbol->outlining == OUTLINED_GCC && !numbers_run_through_file(placing, group->head->row))
        count = count_like_gcc;
    else if (symbol->outlining == OUTLINED_CLANG && symbol->depth == 0)
        count = count_like_clang;
    if (!count)
        return maybe_compiled(placing, group, &directives);
    Search search = {.arena = placing->arena,
                     .symbol = symbol,
                     .highest = symbol->number,
                     .may_discard = construct_has_if_constexpr(scope)};
    count_siblings(placing, group, &search);
    return for_each_setting(placing, group, &directives, count, &search) ? search.found
                                                                         : directives;
}
