// Finds the files that may define each module, by the lines that say `module NAME` and no more.
#include "ovannotate/source/fortran.h"
#include "tree/index.h"

static void note_line(Arena *arena, Table *modules, SourceFile *file, const char *first)
{
    if (lower_case(*first) != 'm' || !folded_word_in_list(first, word_length(first), "module"))
        return;
    const char *name = skip_blanks(first + strlen("module"));
    size_t length = word_length(name);
    if (!length || is_identifier_byte(*skip_blanks(name + length)))
        return;
    SourceFiles *files =
        TABLE_ENTRY(arena, modules, SourceFiles, lower_case_copy(arena, name, length), length);
    if (!files->count || files->items[files->count - 1] != file)
        ARRAY_PUSH(arena, files, file);
}

Table fortran_modules(Arena *arena, const Tree *tree)
{
    Table modules = {0};
    ARRAY_EACH (file, &tree->files) {
        if (!source_is_fortran(*file))
            continue;
        Arena *scratch = arena_create();
        Bytes content;
        if (source_peek(scratch, *file, &content))
            for (const char *at = content.bytes + bom_length(content); *at; at += *at != 0) {
                note_line(arena, &modules, *file, skip_blanks(at));
                at += strcspn(at, "\r\n");
            }
        arena_destroy(scratch);
    }
    return modules;
}

bool fortran_load(Context *context, SourceFile *file)
{
    if (!source_load(context, file))
        return false;
    if (!file->outline)
        file->language = language_of_content(file);
    return true;
}
