#include "tree_texts.h"

#include "ovannotate/base/files.h"

void visit_tree_texts(Arena *arena, const Tree *tree,
                      void (*visit)(Arena *arena, const char *text, void *found), void *found)
{
    ARRAY_EACH (file, tree_files(tree)) {
        if ((*file)->language == LANGUAGE_OTHER && !(*file)->content.bytes)
            continue;
        Arena *scratch = arena_create();
        Bytes content = (*file)->content;
        if (content.bytes || !file_read(scratch, (*file)->location, SOURCE_MOST_BYTES, &content))
            visit(arena, content.bytes, found);
        arena_destroy(scratch);
    }
}
