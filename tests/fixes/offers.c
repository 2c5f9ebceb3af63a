#include "offers.h"

#include "ovannotate/fixes/fixes.h"

Hints offers_for(const Analysed *analysed, const Remedy *remedies, size_t count)
{
    Hints hints = {0};
    for (size_t i = 0; i < count; i++)
        hint_add(arena, &hints, (Hint){.remedy = remedies[i]});
    Toolchain *toolchain =
        toolchain_open(context, ARENA_NEW(arena, BuildOptions), analysed->hotspots->tree);
    fixes_add_to(context, toolchain, analysed->loops, analysed->hotspots, &hints);
    return hints;
}

const char *function_after(const Construct *function, const Fixes *fixes)
{
    Edits edits = {0};
    ARRAY_EACH (fix, fixes)
        ARRAY_EACH (edit, &(*fix)->edits)
            ARRAY_PUSH(arena, &edits, *edit);
    edits_sort(&edits);
    const SourceFile *file = function->file;
    return edits_apply(arena, file->content.bytes,
                       file->line_starts.items[function->range.start.line - 1],
                       function->range.end.offset, &edits);
}
