// Takes the place of dwarf.c in a build without libdw.
#include "code.h"

Binary *binary_open(Context *context, const char *path)
{
    context_fail(context, path, 0,
                 "--binary needs libdw, and this ovannotate was built without it; install "
                 "libdw-dev (elfutils) and build again");
    return NULL;
}

const CodeSource *code_source(Arena *arena, __attribute__((unused)) const Binary *binary,
                              __attribute__((unused)) Code *code)
{
    return ARENA_NEW(arena, CodeSource);
}
