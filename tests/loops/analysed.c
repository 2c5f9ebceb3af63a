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
