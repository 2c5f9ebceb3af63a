// The list of a tree's files, and look-ups by name.
#include "index.h"

#include "ovannotate/base/words.h"

// The files that share a base name, as an entry of the tree's hash table.
typedef struct Namesakes {
    struct Namesakes *next;
    uint32_t hash;
    const char *base_name;
    SourceFiles files;
} Namesakes;

Tree *tree_create(Context *context, const TreeOptions *options)
{
    Tree *tree = ARENA_NEW(context->arena, Tree);
    tree->options = *options;
    return tree;
}

const TreeOptions *tree_options(const Tree *tree)
{
    return &tree->options;
}

static Namesakes *find_namesakes(const Tree *tree, const char *base_name, uint32_t hash)
{
    Namesakes *found = tree->namesakes[hash % NAME_BUCKETS];
    while (found && (found->hash != hash || !same_string(found->base_name, base_name)))
        found = found->next;
    return found;
}

void tree_add_name(Arena *arena, Tree *tree, SourceFile *file, const char *base_name)
{
    uint32_t hash = hash_bytes(base_name, strlen(base_name));
    Namesakes *namesakes = find_namesakes(tree, base_name, hash);
    if (!namesakes) {
        namesakes = ARENA_NEW(arena, Namesakes);
        *namesakes = (Namesakes){tree->namesakes[hash % NAME_BUCKETS], hash, base_name};
        tree->namesakes[hash % NAME_BUCKETS] = namesakes;
    }
    ARRAY_PUSH(arena, &namesakes->files, file);
}

SourceFile *tree_add(Context *context, Tree *tree, const char *root, const char *path)
{
    Arena *arena = context->arena;
    SourceFile *file = ARENA_NEW(arena, SourceFile);
    file->root = root;
    file->path = arena_strdup(arena, path);
    file->location = path_join(arena, root, file->path);
    file->language = language_of_name(path);
    ARRAY_PUSH(arena, &tree->files, file);
    tree_add_name(arena, tree, file, path_base_name(file->path));
    return file;
}

const SourceFiles *tree_files(const Tree *tree)
{
    return &tree->files;
}

SourceFiles tree_namesakes(const Tree *tree, const char *base_name)
{
    const Namesakes *found =
        find_namesakes(tree, base_name, hash_bytes(base_name, strlen(base_name)));
    if (!found)
        return (SourceFiles){0};
    // No spare capacity, so that a caller who appends gets a copy.
    return (SourceFiles){found->files.items, found->files.count, found->files.count};
}

static size_t count_slashes(const char *path)
{
    size_t count = 0;
    for (; *path; path++)
        count += *path == '/';
    return count;
}

// The steps up from one file's folder, and then down, that lead to the other's.
typedef struct {
    size_t up, down;
} Route;

static Route route_between(const SourceFile *from, const SourceFile *to)
{
    if (!same_string(from->root, to->root))
        return (Route){count_slashes(from->path) + 1, count_slashes(to->path) + 1};
    size_t shared = 0;
    for (size_t i = 0; from->path[i] && from->path[i] == to->path[i]; i++)
        if (from->path[i] == '/')
            shared = i + 1;
    return (Route){count_slashes(from->path + shared), count_slashes(to->path + shared)};
}

// The include path is unknown, so of the files whose path ends in `name`, the nearest to `from`
// wins: the fewest folders up, then the fewest down. From a/b/k.c, "util.h" means a/b/util.h before
// a/util.h, and that before c/util.h.
SourceFile *tree_resolve_include(const Tree *tree, const SourceFile *from, const char *name)
{
    size_t ups = 0;
    for (; starts_with(name, "./") || starts_with(name, "../"); name = strchr(name, '/') + 1)
        ups += name[1] == '.';
    size_t folders = count_slashes(name);
    SourceFiles namesakes = tree_namesakes(tree, path_base_name(name));
    SourceFile *nearest = NULL;
    Route shortest = {0};
    ARRAY_EACH (file, &namesakes) {
        size_t shared = folders ? path_shared_suffix((*file)->path, name) : 1;
        // As a last resort the first folders are the root's own: "app/grid.h" with --src app.
        bool partial = shared <= folders;
        if (*file == from || (partial && shared <= count_slashes((*file)->path)))
            continue;
        Route route = partial ? (Route){SIZE_MAX, folders - shared} : route_between(from, *file);
        if (route.up == ups && route.down == folders)
            return *file;
        if (!nearest || route.up < shortest.up ||
            (route.up == shortest.up && route.down < shortest.down)) {
            nearest = *file;
            shortest = route;
        }
    }
    return nearest;
}
