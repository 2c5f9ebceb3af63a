#include "analysed.h"

#include "analysis.h"

Analysed analyse_functions(const char *path, const char *source, const Strings *functions)
{
    Text report = {.arena = arena};
    text_add(&report, "Name\tModule\tCoverage (%)\n");
    ARRAY_EACH (name, functions)
        text_addf(&report, "○%s\texec\t%g\n", *name, 100.0 / (double)functions->count);
    write_file(path, source);
    write_file("report.txt", text_string(&report));
    const Hotspots *hotspots = ANALYSE("report.txt", "--all", "--no-hints");
    REQUIRE(hotspots->ranked.count == functions->count);
    Toolchain *toolchain = toolchain_open(context, ARENA_NEW(arena, BuildOptions), hotspots->tree);
    return (Analysed){loops_analyse(context, toolchain, hotspots), hotspots};
}

const Construct *loop_in_function(const Analysed *analysed, size_t function, size_t child)
{
    // With equal times, the hotspots keep the report's order.
    const Constructs *children = &analysed->hotspots->ranked.items[function]->construct->children;
    REQUIRE(child < children->count);
    return children->items[child];
}

const char *facts_text(const NestFacts *facts)
{
    static const char *const roles[] = {NULL, "last", NULL, "carried", "unclear"};
    static const char *const updates[] = {"", "sum", "product", "max", "min", "and", "or", "xor"};
    if (!facts)
        return "none";
    Strings words = strings_of(WORDS(iteration_verdict_name(facts->verdict)));
    Strings assumed = assumption_names(arena, parallel_assumptions(facts));
    if (facts->verdict == ITERATIONS_INDEPENDENT)
        strings_append(arena, &words, &assumed);
    ARRAY_EACH (scalar, &facts->scalars)
        if (scalar->role != ROLE_PRIVATE)
            ARRAY_PUSH(
                arena, &words,
                arena_printf(arena, "%s:%s", scalar->variable ? scalar->variable->name : "memory",
                             roles[scalar->role] ? roles[scalar->role] : updates[scalar->update]));
    return join_strings(arena, &words, " ");
}

void check_described(const Analysed *analysed, const Example *examples, size_t count,
                     const char *(*describe)(const Analysed *, size_t))
{
    Text failures = {.arena = arena};
    for (size_t i = 0; i < count; i++) {
        const char *found = describe(analysed, i);
        if (!same_string(found, examples[i].facts))
            text_addf(&failures, "%s\n    wanted '%s', got '%s'\n", examples[i].body,
                      examples[i].facts, found);
    }
    if (failures.length)
        test_fail("%s", text_string(&failures));
}
