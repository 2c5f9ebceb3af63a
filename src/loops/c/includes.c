// Follows a file's #include lines through the tree, breadth first, without evaluating any #if.
//
//     omp/k.c:         #include "types.h"     no -I flag finds it, but the tree has it
//     shared/types.h:  #include <vector>      from outside the tree
//
// The result is the flags "-iquoteomp -iquoteshared/", and <vector> as a header to precompile.
#include "includes.h"

#include "ovannotate/base/text.h"
#include "ovannotate/source/preprocessor.h"

#include <string.h>
#include <sys/stat.h>

// When a generated header is missing and a C++ file includes more than this many bytes of the tree,
// libclang would spend seconds on errors, so the file is not parsed.
enum { MOST_BYTES_IN_VAIN = 1 << 18, MOST_CONDITIONS = 64 };

typedef struct {
    const char *name;
    bool quoted;
    bool conditional; // under an #if that is no include guard
} Include;

typedef struct {
    const char *name, *text;
} Macro;

typedef struct {
    ARRAY(Include) includes;
    ARRAY(Macro) macros; // function-like, and under a condition
} FileSummary;

typedef struct {
    Arena *arena;
    FileSummary *found;
    unsigned depth;
    uint64_t conditions; // a bit for each open #if that is no include guard
    const char *guard;   // the condition, if the line before was an #if: it may be an include guard
} Scan;

static uint64_t innermost_bit(const Scan *scan)
{
    return scan->depth && scan->depth <= MOST_CONDITIONS ? 1ULL << (scan->depth - 1) : 0;
}

static void note_line(Scan *scan, const PreprocessorLine *line)
{
    const char *guard = scan->guard;
    scan->guard = line->kind == LINE_IF ? line->text : NULL;
    if (line->kind == LINE_IF || line->kind == LINE_ELSE) {
        scan->depth += line->kind == LINE_IF;
        scan->conditions |= innermost_bit(scan);
    } else if (line->kind == LINE_ENDIF) {
        scan->conditions &= ~innermost_bit(scan);
        scan->depth -= scan->depth > 0;
    } else if (line->kind == LINE_INCLUDE) {
        ARRAY_PUSH(scan->arena, &scan->found->includes,
                   (Include){line->name, line->quoted, scan->conditions != 0});
    } else if (line->kind == LINE_DEFINE && *line->text == '(') {
        if (scan->conditions)
            ARRAY_PUSH(scan->arena, &scan->found->macros, (Macro){line->name, line->text});
    } else if (line->kind == LINE_DEFINE && guard &&
               same_string(guard, arena_printf(scan->arena, "!defined(%s)", line->name))) {
        scan->conditions &= ~innermost_bit(scan);
    }
}

static const FileSummary *summary_of(Context *context, Table *cache, SourceFile *file)
{
    void **slot = table_slot(context->arena, cache, &file, sizeof file);
    if (*slot)
        return *slot;
    Scan scan = {context->arena, *slot = ARENA_NEW(context->arena, FileSummary)};
    if (!source_load(context, file))
        return scan.found;
    const char *text = file->content.bytes + bom_length(file->content);
    PreprocessorScan lines = {text, text};
    for (PreprocessorLine line; preprocessor_next_line(context->arena, &lines, &line);)
        note_line(&scan, &line);
    return scan.found;
}

typedef struct {
    SourceFile *file;
    bool conditional;
} Visit;

typedef struct {
    Context *context;
    const Tree *tree;
    SourceFile *main;
    const Strings *folders;
    ARRAY(Visit) visits;
    Table visited[2]; // by whether the visit is conditional
    Table added, macros;
    const char *generated; // a header that the build would make
    size_t bytes;
    Includes found;
} Walk;

static bool first_time(Arena *arena, Table *seen, const void *key, size_t length)
{
    void **slot = table_slot(arena, seen, key, length);
    bool first = !*slot;
    *slot = seen;
    return first;
}

static void add_folder(Walk *walk, const char *flag, const char *folder)
{
    Arena *arena = walk->context->arena;
    const char *word = arena_printf(arena, "%s%s", flag, folder);
    if (first_time(arena, &walk->added, word, strlen(word)))
        ARRAY_PUSH(arena, &walk->found.flags, word);
}

// Whether the folder has a file of that name. If it is one of the tree, `*file` is set to it.
static bool probe(Walk *walk, const char *folder, const char *name, SourceFile **file)
{
    struct stat wanted, other;
    if (stat(path_join(walk->context->arena, folder, name), &wanted) != 0 ||
        S_ISDIR(wanted.st_mode))
        return false;
    if (!S_ISREG(wanted.st_mode)) // on a pipe, the parser would wait for ever
        walk->found.hopeless = name;
    SourceFiles namesakes = tree_namesakes(walk->tree, path_base_name(name));
    ARRAY_EACH (namesake, &namesakes)
        if (stat((*namesake)->location, &other) == 0 && other.st_ino == wanted.st_ino &&
            other.st_dev == wanted.st_dev)
            *file = *namesake;
    return true;
}

// Looks in the whole tree for a header that no flag finds, and adds its folder to the flags. Of
// several with that name it takes the nearest to the main file, and not to the including header:
// from omp/k.c, shared/types.h must get omp/real.h and not cuda/real.h.
static SourceFile *infer(Walk *walk, const Include *include)
{
    SourceFile *file = tree_resolve_include(walk->tree, walk->main, include->name);
    if (!file || !ends_with(file->location, include->name))
        return file;
    Arena *arena = walk->context->arena;
    size_t length = strlen(file->location) - strlen(include->name);
    // The system's headers win over an angled namesake in the tree.
    add_folder(walk, include->quoted ? "-iquote" : "-idirafter",
               length ? arena_strndup(arena, file->location, length) : ".");
    return file;
}

// Whether the tree has a template for the header, as config.h.in is for config.h.
static bool is_generated(const Walk *walk, const char *name)
{
    static const char *const suffixes[] = {".in", ".cmake", ".cmake.in"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (tree_namesakes(walk->tree, arena_printf(walk->context->arena, "%s%s",
                                                    path_base_name(name), suffixes[i]))
                .count)
            return true;
    return false;
}

// NULL for a header from outside the tree.
static SourceFile *resolve(Walk *walk, const SourceFile *from, const Include *include)
{
    const char *name = include->name;
    SourceFile *file = NULL;
    if ((include->quoted || *name == '/') &&
        probe(walk, path_folder(walk->context->arena, from->location), name, &file))
        return file;
    ARRAY_EACH (folder, walk->folders)
        if (probe(walk, *folder, name, &file))
            return file;
    if (!include->quoted && (!strpbrk(name, "./") || probe(walk, "/usr/include", name, &file)))
        return NULL;
    file = infer(walk, include);
    if (!file && !include->conditional && !walk->generated && is_generated(walk, name))
        walk->generated = name;
    return file;
}

static void schedule(Walk *walk, Visit visit)
{
    Arena *arena = walk->context->arena;
    if (first_time(arena, &walk->visited[visit.conditional], &visit.file, sizeof visit.file))
        ARRAY_PUSH(arena, &walk->visits, visit);
}

static void visit_file(Walk *walk, Table *cache, Visit visit)
{
    Arena *arena = walk->context->arena;
    const FileSummary *summary = summary_of(walk->context, cache, visit.file);
    walk->bytes += visit.conditional ? 0 : visit.file->content.length;
    ARRAY_EACH (macro, &summary->macros) {
        void **first = table_slot_string(arena, &walk->macros, macro->name);
        if (*first && !same_string(((Macro *)*first)->text, macro->text))
            *table_slot_string(arena, &walk->found.variant_macros, macro->name) = macro;
        *first = macro;
    }
    ARRAY_EACH (written, &summary->includes) {
        Include include = *written;
        include.conditional |= visit.conditional;
        SourceFile *header = resolve(walk, visit.file, &include);
        if (header)
            schedule(walk, (Visit){header, include.conditional});
        else if (!include.conditional && !include.quoted &&
                 !strings_contain(&walk->found.external, include.name))
            ARRAY_PUSH(arena, &walk->found.external, include.name);
    }
}

Includes includes_follow(Context *context, const Tree *tree, Table *cache, SourceFile *file,
                         const Strings *folders)
{
    Walk walk = {context, tree, file, folders};
    add_folder(&walk, "-iquote", path_folder(context->arena, file->location));
    schedule(&walk, (Visit){file, false});
    for (size_t i = 0; i < walk.visits.count && !walk.found.hopeless; i++) {
        visit_file(&walk, cache, walk.visits.items[i]);
        if (walk.generated && file->language == LANGUAGE_CXX && walk.bytes > MOST_BYTES_IN_VAIN)
            walk.found.hopeless = walk.generated;
    }
    return walk.found;
}
