// Leaves unplaced the rows that are not the application's code.
#include "placing.h"

#include "ovannotate/symbols/origin.h"

#include <string.h>

static void refuse_as_library(Arena *arena, Unit *unit)
{
    const char *module = unit->head->row->module;
    bool named = is_shared_library(module);
    refuse_unit(unit, UNPLACED_LIBRARY,
                named ? arena_printf(arena, "in %s", module) : "system or compiler code");
}

void refuse_foreign_rows(Placing *placing)
{
    ARRAY_EACH (unit, &placing->units) {
        Origin origin = row_origin(unit->head->row);
        if (origin == ORIGIN_OPENMP || origin == ORIGIN_MPI)
            refuse_unit(unit, UNPLACED_RUNTIME,
                        origin == ORIGIN_MPI ? "in the MPI library" : "in the OpenMP runtime");
        else if (origin == ORIGIN_SYSTEM)
            refuse_as_library(placing->arena, unit);
    }
}

typedef struct {
    size_t rows, found;
    bool proven;
} Library;

static Library *library_of(Arena *arena, Table *libraries, const Unit *unit)
{
    if (row_origin(unit->head->row) != ORIGIN_SHARED_LIBRARY)
        return NULL;
    return TABLE_ENTRY(arena, libraries, Library, unit->head->row->module,
                       strlen(unit->head->row->module));
}

// A name alone does not show that a shared library was built from this tree: many trees carry a
// reference dgemm beside the vendor's. Its loops' lines do, or most of its names together.
void refuse_unproven_libraries(Placing *placing)
{
    Table libraries = {0};
    ARRAY_EACH (unit, &placing->units) {
        Library *library = library_of(placing->arena, &libraries, unit);
        if (!library)
            continue;
        library->rows++;
        library->found +=
            unit->definitions.count > 0 && unit->head->row->category != CATEGORY_LIBRARY;
        library->proven |= unit->pinned ||
                           (unit->head->construct &&
                            (unit->symbol.has_parameters || unit->symbol.outlining != OUTLINED_NO));
        ARRAY_EACH (loop, &unit->loops)
            library->proven |= loop->construct != NULL;
    }
    ARRAY_EACH (unit, &placing->units) {
        const Library *library = library_of(placing->arena, &libraries, unit);
        if (!library || library->proven ||
            (library->found >= 2 && 2 * library->found > library->rows))
            continue;
        refuse_as_library(placing->arena, unit);
        unit->head->candidates = places_text(placing->arena, &unit->definitions);
    }
}
