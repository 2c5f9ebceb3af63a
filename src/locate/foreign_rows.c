// Leaves unplaced the rows that are not the application's code.
#include "placing.h"

#include "ovannotate/symbols/origin.h"

#include <string.h>

static void refuse_as_library(Arena *arena, RowGroup *group)
{
    const char *module = group->head->row->module;
    bool named = is_shared_library(module);
    refuse_group(group, UNPLACED_LIBRARY,
                 named ? arena_printf(arena, "in %s", module) : "system or compiler code");
}

void refuse_foreign_rows(Placing *placing)
{
    ARRAY_EACH (group, &placing->groups) {
        Origin origin = row_origin(group->head->row);
        if (origin == ORIGIN_OPENMP || origin == ORIGIN_MPI)
            refuse_group(group, UNPLACED_RUNTIME,
                         origin == ORIGIN_MPI ? "in the MPI library" : "in the OpenMP runtime");
        else if (origin == ORIGIN_SYSTEM)
            refuse_as_library(placing->arena, group);
    }
}

typedef struct {
    size_t rows, found;
    bool proven;
} Library;

static Library *library_of(Arena *arena, Table *libraries, const RowGroup *group)
{
    if (row_origin(group->head->row) != ORIGIN_SHARED_LIBRARY)
        return NULL;
    return TABLE_ENTRY(arena, libraries, Library, group->head->row->module,
                       strlen(group->head->row->module));
}

// A name alone does not show that a shared library was built from this tree: many trees carry a
// reference dgemm beside the vendor's. Its loops' lines do, or most of its names together.
void refuse_unproven_libraries(Placing *placing)
{
    Table libraries = {0};
    ARRAY_EACH (group, &placing->groups) {
        Library *library = library_of(placing->arena, &libraries, group);
        if (!library)
            continue;
        library->rows++;
        library->found +=
            group->definitions.count > 0 && group->head->row->category != CATEGORY_LIBRARY;
        library->proven |=
            group->given || (group->head->construct && (group->symbol.has_parameters ||
                                                        group->symbol.outlining != OUTLINED_NO));
        ARRAY_EACH (loop, &group->loops)
            library->proven |= loop->construct != NULL;
    }
    ARRAY_EACH (group, &placing->groups) {
        const Library *library = library_of(placing->arena, &libraries, group);
        if (!library || library->proven ||
            (library->found >= 2 && 2 * library->found > library->rows))
            continue;
        refuse_as_library(placing->arena, group);
        group->head->candidates = places_text(placing->arena, &group->definitions);
    }
}
