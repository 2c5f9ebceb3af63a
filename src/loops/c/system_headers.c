#include "system_headers.h"

#include "cursor.h"
#include "ovannotate/base/files.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Most HPC code includes these two, and few laptops have them. Without their types, every struct
// that holds a communicator is invalid. They are searched last.
static const char MPI_STAND_IN[] =
    "#pragma once\n"
    "typedef int MPI_Comm, MPI_Group, MPI_Request, MPI_Datatype, MPI_Op, MPI_Info, MPI_Win,\n"
    "    MPI_File, MPI_Errhandler, MPI_Fint, MPI_Message;\n"
    "enum { MPI_UNSIGNED, MPI_UNSIGNED_LONG, MPI_LONG_LONG, MPI_LONG_LONG_INT };\n"
    "typedef long MPI_Aint, MPI_Offset, MPI_Count;\n"
    "typedef struct { int MPI_SOURCE, MPI_TAG, MPI_ERROR; } MPI_Status;\n"
    "typedef void MPI_User_function(void *, void *, int *, MPI_Datatype *);\n"
    "enum { MPI_SUCCESS, MPI_COMM_WORLD, MPI_COMM_NULL, MPI_COMM_SELF, MPI_REQUEST_NULL,\n"
    "    MPI_CHAR, MPI_BYTE, MPI_INT, MPI_LONG, MPI_FLOAT, MPI_DOUBLE, MPI_SUM, MPI_MIN, MPI_MAX "
    "};\n";
static const char OPENMP_STAND_IN[] =
    "#pragma once\n"
    "typedef struct { void *lock; } omp_lock_t, omp_nest_lock_t;\n"
    "int omp_get_thread_num(void), omp_get_num_threads(void), omp_get_max_threads(void);\n"
    "double omp_get_wtime(void);\n"
    "void omp_set_lock(omp_lock_t *), omp_unset_lock(omp_lock_t *);\n";

// Warnings are off and the error limit is high, because we must know of any error in a hot loop.
// A call of an undeclared function is an error: it may be a macro from a missing header.
static const char *const COMMON_FLAGS[] = {
    "-Wno-everything",
    "-Werror=implicit-function-declaration",
    "-ferror-limit=500",
    "-fno-spell-checking",
};

// The folder of the first match, or NULL.
static const char *glob_folder(Arena *arena, const char *pattern)
{
    glob_t matches;
    const char *folder = NULL;
    if (glob(pattern, 0, NULL, &matches) == 0)
        folder = path_folder(arena, matches.gl_pathv[0]);
    globfree(&matches);
    return folder;
}

// libclang looks for stddef.h and its like in the wrong place on most systems. They lie near the
// library that is loaded, wherever that was installed.
static const char *builtin_headers(Arena *arena)
{
    Dl_info library;
    if (!dladdr(dlsym(RTLD_DEFAULT, "clang_createIndex"), &library))
        return NULL;
    const char *version = string_take(arena, clang_getClangVersion());
    long major = strtol(version + strcspn(version, "0123456789"), NULL, 10);
    const char *folder = path_folder(arena, library.dli_fname);
    const char *places[] = {folder, arena_printf(arena, "%s/../lib", folder),
                            arena_printf(arena, "/usr/lib/llvm-%ld/lib", major)};
    const char *found = NULL;
    for (size_t i = 0; i < COUNT_OF(places) && !found; i++)
        found = glob_folder(
            arena, arena_printf(arena, "%s/clang/%ld*/include/stddef.h", places[i], major));
    return found;
}

const char *setup_path(Arena *arena, ParserSetup *setup, const char *name)
{
    return setup->folder.path ? path_join(arena, setup->folder.path, name) : NULL;
}

const char *setup_write(Arena *arena, ParserSetup *setup, const char *name, const char *text)
{
    const char *path = setup_path(arena, setup, name);
    FILE *file = path ? fopen(path, "we") : NULL;
    if (!file)
        return NULL;
    bool written = fputs(text, file) >= 0;
    return fclose(file) == 0 && written ? path : NULL;
}

static void add_flag(Arena *arena, ParserSetup *setup, const char *flag, const char *folder)
{
    if (folder)
        ARRAY_PUSH(arena, &setup->flags, arena_printf(arena, "%s%s", flag, folder));
}

ParserSetup setup_open(Arena *arena)
{
    ParserSetup setup = {temporary_open(arena)};
    for (size_t i = 0; i < COUNT_OF(COMMON_FLAGS); i++)
        ARRAY_PUSH(arena, &setup.flags, COMMON_FLAGS[i]);
    const char *builtin = builtin_headers(arena);
    if (builtin)
        add_flag(arena, &setup, "-resource-dir=", path_folder(arena, builtin));
    else // libclang was installed without clang; gcc's will do
        add_flag(arena, &setup, "-idirafter",
                 glob_folder(arena, "/usr/lib*/gcc/*/*/include/stddef.h"));
    setup_write(arena, &setup, "mpi.h", MPI_STAND_IN);
    setup_write(arena, &setup, "omp.h", OPENMP_STAND_IN);
    add_flag(arena, &setup, "-idirafter", setup.folder.path);
    return setup;
}
