#include "ovannotate/hints/spelling.h"

#include "ovannotate/loops/loops.h"

static const Spelling C_SPELLING = {
    .omp = "#pragma omp",
    .parallel_loop = "parallel for",
    .row = "row",
    .selection = "?:",
    .rounded = "(int)(x + copysign(0.5, x))",
    .fields = "fields",
    .exchange = "exchange their pointers",
    .rule_out_overlap = "declare the pointers restrict",
    .show_body = "define it in a header",
    .fix_callee = "with a template or one loop for each case",
};

static const Spelling FORTRAN_SPELLING = {
    .omp = "!$omp",
    .parallel_loop = "parallel do",
    .row = "column",
    .selection = "merge",
    .rounded = "int(x + sign(real(0.5, kind(x)), x))",
    .fields = "components",
    .exchange = "exchange them with move_alloc",
    .rule_out_overlap = "pass them to a routine that takes plain arrays, not pointers",
    .show_body = "define it in the same file",
    .fix_callee = "with one loop for each case",
};

const Spelling *spelling_of(const SourceFile *file)
{
    return source_is_fortran(file) ? &FORTRAN_SPELLING : &C_SPELLING;
}

const char *reduction_operator(const SourceFile *file, Update update)
{
    static const char *const operators[][2] = {
        [UPDATE_SUM] = {"+", "+"},     [UPDATE_PRODUCT] = {"*", "*"}, [UPDATE_MAX] = {"max", "max"},
        [UPDATE_MIN] = {"min", "min"}, [UPDATE_AND] = {"&", "iand"},  [UPDATE_OR] = {"|", "ior"},
        [UPDATE_XOR] = {"^", "ieor"},
    };
    return operators[update][source_is_fortran(file)];
}

static void add_clause(Text *text, const char *opening, const Strings *names)
{
    if (names->count)
        text_addf(text, " %s%s)", opening, join_strings(text->arena, names, ", "));
}

// A clause for the variables of each operator. Reductions in memory have no name, and are left out.
static void add_reductions(Text *text, const SourceFile *file, const NestFacts *facts)
{
    Arena *arena = text->arena;
    for (Update update = UPDATE_SUM; update <= UPDATE_XOR; update++) {
        Strings names = {0};
        ARRAY_EACH (scalar, &facts->scalars)
            if (scalar->role == ROLE_REDUCTION && scalar->update == update && scalar->variable)
                ARRAY_PUSH(arena, &names, *scalar->variable->name ? scalar->variable->name : "...");
        add_clause(text, arena_printf(arena, "reduction(%s : ", reduction_operator(file, update)),
                   &names);
    }
}

const char *loop_clauses(Arena *arena, const SourceFile *file, const NestFacts *facts)
{
    Iterations iterations = iterations_describe(arena, file, facts);
    Text text = {.arena = arena};
    add_clause(&text, "private(", &iterations.privates);
    add_clause(&text, "lastprivate(", &iterations.last_privates);
    add_reductions(&text, file, facts);
    return text_string(&text);
}

const char *list_text(Arena *arena, Strings items)
{
    if (items.count < 2)
        return join_strings(arena, &items, "");
    const char *last = items.items[--items.count];
    return arena_printf(arena, "%s and %s", join_strings(arena, &items, ", "), last);
}

const char *assumptions_text(Arena *arena, Assumptions assumptions)
{
    Strings conditions = {0};
    if (assumptions & ASSUME_NO_OVERLAP)
        ARRAY_PUSH(arena, &conditions, "the arrays do not overlap");
    if (assumptions & ASSUME_WHOLE_ROWS)
        ARRAY_PUSH(arena, &conditions, "each index stays within its dimension");
    if (assumptions & ASSUME_ROUNDING)
        ARRAY_PUSH(arena, &conditions, "another order of rounding is acceptable");
    return conditions.count ? arena_printf(arena, ", if %s", list_text(arena, conditions)) : "";
}
