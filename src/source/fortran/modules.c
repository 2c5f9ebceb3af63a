// Finds the files that may define each module, by the lines that say `module NAME` and no more, and
// the files that include each file.
#include "ovannotate/base/files.h"
#include "ovannotate/source/fortran.h"
#include "tree/index.h"

static void note_file(Arena *arena, Table *table, const char *key, SourceFile *file)
{
    SourceFiles *files = TABLE_ENTRY(arena, table, SourceFiles, key, strlen(key));
    if (!files->count || files->items[files->count - 1] != file)
        ARRAY_PUSH(arena, files, file);
}

static void note_include(Arena *arena, Table *includers, SourceFile *file, const char *first)
{
    const char *word = *first == '#' ? skip_blanks(first + 1) : first;
    if (lower_case(*word) != 'i' || !folded_word_in_list(word, word_length(word), "include"))
        return;
    const char *open = skip_blanks(word + strlen("include"));
    if (is_one_of(*open, "\"'<"))
        note_file(arena, includers,
                  path_base_name(arena_strndup(arena, open + 1, strcspn(open + 1, "\"'>\r\n"))),
                  file);
}

static void note_module(Arena *arena, Table *modules, SourceFile *file, const char *first)
{
    if (lower_case(*first) != 'm' || !folded_word_in_list(first, word_length(first), "module"))
        return;
    const char *name = skip_blanks(first + strlen("module"));
    size_t length = word_length(name);
    if (!length || is_identifier_byte(*skip_blanks(name + length)))
        return;
    note_file(arena, modules, lower_case_copy(arena, name, length), file);
}

FortranIndex fortran_index(Arena *arena, const Tree *tree)
{
    FortranIndex index = {0};
    ARRAY_EACH (file, &tree->files) {
        if (!source_is_fortran(*file))
            continue;
        Arena *scratch = arena_create();
        Bytes content;
        if (source_peek(scratch, *file, &content))
            for (const char *at = content.bytes + bom_length(content); *at; at += *at != 0) {
                note_module(arena, &index.modules, *file, skip_blanks(at));
                note_include(arena, &index.includers, *file, skip_blanks(at));
                at += strcspn(at, "\r\n");
            }
        arena_destroy(scratch);
    }
    return index;
}

bool fortran_load(Context *context, SourceFile *file)
{
    if (!source_load(context, file))
        return false;
    if (!file->outline)
        file->language = language_of_content(file);
    return true;
}
