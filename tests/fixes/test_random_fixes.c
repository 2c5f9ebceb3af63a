// Every fix that is offered on a random nest, compiled and run, gives the nest's own results: the
// same bits, or the same to rounding where it assumes that. Each is tried alone, and all that do
// not conflict together. The nests that became parallel are then fixed again, now with a directive.
#include "dressed_nests.h"
#include "offers.h"
#include "ovannotate/base/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_NESTS = 90, BATCH = 250, KINDS = REMEDY_WHOLE_EXPONENT + 1 };

typedef struct {
    const char *name, *text;
    const char *original; // the name of the nest that it comes from
    bool rounds, is_parallel;
} Function;
typedef ARRAY(Function) Functions;

typedef struct {
    Language language;
    const char *path, *compilers[2];
    size_t share; // of six nests
} Dialect;

static const char *replaced(const char *text, const char *old, const char *new)
{
    const char *at = strstr(text, old);
    REQUIRE(at);
    return arena_printf(arena, "%.*s%s%s", (int)(at - text), text, new, at + strlen(old));
}

// The nests are too small to pass a directive's `if`, so its limit becomes 0.
static const char *without_limits(const char *text)
{
    char *copy = arena_strdup(arena, text);
    for (char *at = copy; (at = strstr(at, " if(")); at++) {
        char *digit = (char *)closing_parenthesis(at + strlen(" if"));
        while (is_digit(*--digit))
            *digit = '0';
    }
    return copy;
}

static const char *source_of(const Dialect *dialect, const Functions *functions)
{
    Text text = {.arena = arena};
    text_add(&text, dressed_prelude(dialect->language));
    ARRAY_EACH (function, functions)
        text_addf(&text, "%s\n", function->text);
    return text_string(&text);
}

static void add_variant(Functions *variants, const Function *from, const Construct *function,
                        const Fixes *fixes, bool is_parallel)
{
    Function variant = {arena_printf(arena, "%sx%zu", from->name, variants->count), NULL,
                        from->original, from->rounds, is_parallel};
    ARRAY_EACH (fix, fixes)
        variant.rounds |= ((*fix)->assumes & ASSUME_ROUNDING) != 0;
    variant.text =
        without_limits(replaced(function_after(function, fixes), from->name, variant.name));
    ARRAY_PUSH(arena, variants, variant);
}

static bool conflicts(const Fixes *chosen, const Fix *fix)
{
    ARRAY_EACH (other, chosen)
        if (fixes_conflict(fix, *other))
            return true;
    return false;
}

static void add_variants(Functions *variants, const Function *from, const Construct *function,
                         const Hints *hints, size_t *counts)
{
    Fixes together = {0};
    ARRAY_EACH (hint, hints) {
        const Fix *fix = (*hint)->fix;
        if (!fix || !construct_holds(function, (*hint)->remedy.loop))
            continue;
        counts[(*hint)->remedy.kind]++;
        add_variant(variants, from, function, &(Fixes){&fix, 1, 1},
                    (*hint)->remedy.kind == REMEDY_PARALLEL);
        if (!conflicts(&together, fix))
            ARRAY_PUSH(arena, &together, fix);
    }
    if (together.count > 1)
        add_variant(variants, from, function, &together, false);
}

static Functions fixed_variants(const Dialect *dialect, const Functions *functions, size_t *counts)
{
    Strings rows = {0};
    ARRAY_EACH (function, functions)
        ARRAY_PUSH(arena, &rows, arena_printf(arena, "%s_", function->name));
    Analysed analysed = analyse_functions(dialect->path, source_of(dialect, functions), &rows);
    ARRAY(Remedy) remedies = {0};
    ARRAY_EACH (construct, &analysed.hotspots->ranked.items[0]->file->outline->constructs)
        for (RemedyKind kind = REMEDY_SWAP;
             (*construct)->kind == CONSTRUCT_LOOP && kind < (RemedyKind)KINDS; kind++)
            ARRAY_PUSH(arena, &remedies, (Remedy){kind, *construct});
    Hints hints = offers_for(&analysed, remedies.items, remedies.count);
    Functions variants = {0};
    for (size_t i = 0; i < functions->count; i++)
        add_variants(&variants, &functions->items[i], analysed.hotspots->ranked.items[i]->construct,
                     &hints, counts);
    return variants;
}

static const char *text_named(const Functions *functions, const char *name)
{
    ARRAY_EACH (function, functions)
        if (same_string(function->name, name))
            return function->text;
    return "";
}

static void compare_runs(const Dialect *dialect, const Functions *all)
{
    Text pairs = {.arena = arena};
    ARRAY_EACH (each, all)
        if (each->name != each->original)
            text_addf(&pairs, "PAIR(%s, %s, %d)\n", each->original, each->name, each->rounds);
    write_file("pairs.h", text_string(&pairs));
    write_file(dialect->path, source_of(dialect, all));
    RUN("cc", "-O1", "-I.", "-c", project_path("tests/fixes/data/compare.c"), "-o", "compare.o");
    for (size_t i = 0; i < COUNT_OF(dialect->compilers) && dialect->compilers[i]; i++) {
        RUN(dialect->compilers[i], "-O2", "-ffp-contract=off", "-fopenmp", "-w", dialect->path,
            "compare.o", "-lm", "-o", "compare");
        const char *out = RUN("env", "OMP_NUM_THREADS=3", "OMP_WAIT_POLICY=passive", "./compare");
        const char *name = arena_strndup(arena, out, strcspn(out, " "));
        if (*out)
            test_fail("%s: %.200s\n%s\n%s", dialect->compilers[i], out,
                      text_named(all, arena_strndup(arena, name, strcspn(name, "x"))),
                      text_named(all, name));
    }
}

static void append(Functions *all, const Functions *more)
{
    ARRAY_EACH (function, more)
        ARRAY_PUSH(arena, all, *function);
}

static void check_batch(const Dialect *dialect, size_t count, uint64_t *seed, size_t *counts)
{
    Functions all = {0};
    for (size_t i = 0; i < count; i++) {
        const char *name = arena_printf(arena, "nest%zu", i);
        Nest nest = nest_random(seed);
        ARRAY_PUSH(arena, &all,
                   (Function){name, dressed_nest(dialect->language, name, &nest, seed), name});
    }
    Functions once = fixed_variants(dialect, &all, counts);
    append(&all, &once);
    ARRAY_KEEP(function, &once, function->is_parallel);
    if (once.count) {
        Functions twice = fixed_variants(dialect, &once, counts);
        append(&all, &twice);
    }
    compare_runs(dialect, &all);
}

static void check_dialect(Dialect dialect)
{
    uint64_t seed = 16 + dialect.language;
    size_t counts[KINDS] = {0}, total = (nest_count(USUAL_NESTS) * dialect.share + 5) / 6;
    for (size_t done = 0; done < total; done += BATCH)
        check_batch(&dialect, total - done < BATCH ? total - done : BATCH, &seed, counts);
    printf("%s: %zu nests; %zu swaps, %zu parallel, %zu reductions, %zu bounds, %zu reciprocals, "
           "%zu exponents\n",
           dialect.path, total, counts[REMEDY_SWAP], counts[REMEDY_PARALLEL],
           counts[REMEDY_REDUCTION], counts[REMEDY_LOCAL_BOUND], counts[REMEDY_RECIPROCAL],
           counts[REMEDY_WHOLE_EXPONENT]);
    for (size_t kind = REMEDY_SWAP; kind < KINDS; kind++)
        REQUIRE(counts[kind] ||
                (kind == REMEDY_LOCAL_BOUND && dialect.language >= LANGUAGE_FORTRAN_FREE));
}

TEST(fixed_c_gives_the_same_results)
{
    check_dialect((Dialect){LANGUAGE_C, "nests.c", {"gcc", "clang"}, 2});
}

TEST(fixed_cxx_gives_the_same_results)
{
    check_dialect((Dialect){LANGUAGE_CXX, "nests.cpp", {"g++", "clang++"}, 2});
}

RUN_TESTS(CASE(fixed_c_gives_the_same_results), CASE(fixed_cxx_gives_the_same_results))
