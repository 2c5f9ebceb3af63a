#include "outline_input.h"

#include "../source/outline_rules.h"

#include <stdio.h>
#include <stdlib.h>

void outline_input(const char *const *names, const uint8_t *data, size_t size)
{
    Context run = {.arena = arena_create(), .jobs = 1};
    Tree *tree = tree_create(&run, &(TreeOptions){0});
    for (; *names; names++)
        add_file_in_memory(&run, tree, *names, (const char *)data, size);
    const char *identifiers[] = {"f", "operator()"};
    tree_search_definitions(&run, tree, &(Strings){identifiers, 2, 2});
    outline_files(&run, tree, tree_files(tree));
    ARRAY_EACH (file, tree_files(tree)) {
        const char *fault = outline_fault(run.arena, *file);
        if (fault) {
            fprintf(stderr, "%s: %s\n", (*file)->path, fault);
            abort();
        }
    }
    arena_destroy(run.arena);
}
