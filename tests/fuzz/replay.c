// Stands in for libFuzzer: runs a target once on each file of a folder.
#include "fuzz.h"
#include "ovannotate/base/files.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    DIR *folder = argc == 2 ? opendir(argv[1]) : NULL;
    if (!folder) {
        fprintf(stderr, "usage: %s FOLDER-OF-SEEDS\n", argv[0]);
        return 2;
    }
    Arena *arena = arena_create();
    size_t replayed = 0;
    for (struct dirent *entry; (entry = readdir(folder));) {
        const char *path = path_join(arena, argv[1], entry->d_name);
        Bytes seed;
        if (file_read(arena, path, 1 << 20, &seed) != 0)
            continue;
        fprintf(stderr, "%s\n", path);
        // Without the NUL that file_read adds, so that AddressSanitizer sees a read past the end.
        uint8_t *exact = memcpy(arena_alloc(arena, seed.length, 1), seed.bytes, seed.length);
        LLVMFuzzerTestOneInput(exact, seed.length);
        replayed++;
    }
    closedir(folder);
    arena_destroy(arena);
    return replayed == 0;
}
