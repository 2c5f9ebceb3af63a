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

static void refuse_if_foreign(Arena *arena, RowGroup *group)
{
    Origin origin = row_origin(group->head->row);
    if (origin == ORIGIN_OPENMP || origin == ORIGIN_MPI)
        refuse_group(group, UNPLACED_RUNTIME,
                     origin == ORIGIN_MPI ? "in the MPI library" : "in the OpenMP runtime");
    else if (origin == ORIGIN_SYSTEM)
        refuse_as_library(arena, group);
}

// A stored row of a library may have a place: that of the call, which perf's call chains gave it.
void refuse_foreign_rows(Placing *placing)
{
    ARRAY_EACH (group, &placing->groups)
        if (!group->head->row->stored && !row_may_be_applications(group->head->row))
            refuse_if_foreign(placing->arena, group);
}

void refuse_foreign_names(Placing *placing)
{
    ARRAY_EACH (group, &placing->groups)
        if (is_open(group->head) && !group->function && !group->definitions.count)
            refuse_if_foreign(placing->arena, group);
}

// What the tree has of one shared library: how many of its rows there are, how many have a
// definition, and whether more than a name matched for any of them.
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

// Refuses the rows of each shared library that was probably not built from this tree. One matching
// name proves nothing: many trees carry a reference dgemm, and link the vendor's. A library is
// accepted when a loop, a C++ signature or a region of it was placed, when the user gave a place in
// it, or when the tree defines most of its functions and at least two.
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
