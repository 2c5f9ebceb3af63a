#include "flags.h"

#include "ovannotate/base/words.h"

#include <string.h>

// Each takes a value, attached or as the next word.
static const char *const FOLDER_FLAGS[] = {"-I", "-isystem", "-iquote", "-idirafter"};
static const char *const FILE_FLAGS[] = {"-include", "-imacros"};
static const char *const MACRO_FLAGS[] = {"-D", "-U"};
static const char LANGUAGE_FLAGS[] = "-fms-extensions -funsigned-char -fsigned-char -fgnu89-inline";
static const char OPENMP_FLAGS[] = "-fopenmp -qopenmp -fiopenmp -openmp -mp -homp -qsmp=omp";

typedef struct {
    Arena *arena;
    bool is_cxx;
    const char *folder; // NULL when relative paths are another machine's
    const char *standard;
    bool openmp;
    ParseFlags flags;
} Filter;

// The newest standards go by the names that every libclang knows. GNU extensions do no harm.
static void read_standard(Filter *filter, const char *name)
{
    const char *year = name + strcspn(name, "0123456789");
    if ((strstr(name, "++") != NULL) != filter->is_cxx)
        return;
    if (word_in(year, filter->is_cxx ? "98 03 0x 11 1y 14 1z 17 2a 20" : "89 90 99 11 17 18"))
        filter->standard = year;
    else if (year[0] == '2')
        filter->standard = filter->is_cxx ? "2b" : "2x";
}

// The flag's value when the word at `*index` is one of `names`, else NULL.
static const char *take_value(const Strings *words, size_t *index, const char *const *names,
                              size_t name_count, const char **name)
{
    const char *word = words->items[*index];
    for (size_t i = 0; i < name_count; i++) {
        if (!starts_with(word, *name = names[i]))
            continue;
        const char *attached = word + strlen(names[i]);
        return *attached ? attached : *index + 1 < words->count ? words->items[++*index] : NULL;
    }
    return NULL;
}

static void add_pair(Filter *filter, const char *name, const char *value)
{
    ARRAY_PUSH(filter->arena, &filter->flags.words, name);
    ARRAY_PUSH(filter->arena, &filter->flags.words, value);
}

static const char *local_path(const Filter *filter, const char *path)
{
    return filter->folder ? path_join(filter->arena, filter->folder, path)
           : *path == '/' ? path
                          : "";
}

static void filter_word(Filter *filter, const Strings *words, size_t *index)
{
    const char *word = words->items[*index], *name, *value;
    if (starts_with(word, "-X")) { // passes the next word to some other tool
        ++*index;
    } else if ((value = take_value(words, index, FOLDER_FLAGS, COUNT_OF(FOLDER_FLAGS), &name))) {
        if (is_folder(value = local_path(filter, value))) {
            add_pair(filter, name, value);
            ARRAY_PUSH(filter->arena, &filter->flags.include_folders, value);
        }
    } else if ((value = take_value(words, index, FILE_FLAGS, COUNT_OF(FILE_FLAGS), &name))) {
        if (is_regular_file(value = local_path(filter, value)))
            add_pair(filter, name, value);
    } else if ((value = take_value(words, index, MACRO_FLAGS, COUNT_OF(MACRO_FLAGS), &name))) {
        if (is_identifier_byte(*value))
            add_pair(filter, name, value);
    } else if (word_in(word, LANGUAGE_FLAGS)) {
        ARRAY_PUSH(filter->arena, &filter->flags.words, word);
    } else if (starts_with(word, "-std=")) {
        read_standard(filter, word);
    } else {
        filter->openmp |= word_in(word, OPENMP_FLAGS) || starts_with(word, "-fopenmp=");
    }
}

static void filter_words(Filter *filter, const char *folder, const Strings *words)
{
    filter->folder = folder;
    for (size_t index = 0; index < words->count; index++)
        filter_word(filter, words, &index);
}

ParseFlags parse_flags(Arena *arena, Language language, const Command *command,
                       const Strings *given, const Build *reported)
{
    bool is_cxx = language == LANGUAGE_CXX;
    Filter filter = {arena, is_cxx, .standard = is_cxx ? "17" : "11"};
    add_pair(&filter, "-x", is_cxx ? "c++" : "c");
    if (command) {
        filter_words(&filter, command->folder, &command->words);
    } else {
        if (reported->compiler == COMPILER_GCC) // "GNU C++20 13.1.0"
            read_standard(&filter, reported->words.items[1]);
        filter_words(&filter, NULL, &reported->words);
    }
    filter_words(&filter, ".", given);
    // gcc records no -D flags in the binary.
    bool whole = command || reported->whole;
    filter.flags.knows_macros =
        command || given->count || (whole && reported->compiler != COMPILER_GCC);
    // -fopenmp itself would hide the loops inside each construct.
    if (filter.openmp || !whole)
        add_pair(&filter, "-D", "_OPENMP=201511");
    if (!filter.flags.knows_macros)
        add_pair(&filter, "-D", "NDEBUG");
    ARRAY_PUSH(arena, &filter.flags.words,
               arena_printf(arena, "-std=gnu%s%s", is_cxx ? "++" : "", filter.standard));
    return filter.flags;
}
