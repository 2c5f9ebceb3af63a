// Fills a tree from the file system. It walks each root in sorted order, follows symbolic links
// last, and then merges the paths that lead to one file: with src/k.c and a link alias.c to it, the
// tree has src/k.c, which is found under both base names. Types and inode numbers come from
// readdir(), which spares a stat() for each file.
#include "index.h"

#include "ovannotate/base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    const char *name;
    ino_t inode;
    unsigned char type;
} Entry;
typedef ARRAY(Entry) Entries;

// A path below a root, with the --exclude globs for that root.
typedef struct {
    const char *root, *path;
    const Strings *excludes;
} RootedPath;

typedef struct FoundFile FoundFile;
struct FoundFile {
    const char *root, *path;
    ino_t inode;
    FoundFile *original; // an earlier path to the same file
    SourceFile *file;
};

typedef struct {
    Context *context;
    Arena *scratch;
    Table folders; // device and inode -> non-NULL
    ARRAY(FoundFile) files;
    ARRAY(RootedPath) links; // followed last, so that a file goes by its real path
} Walk;

// A glob matches a file or any folder above it, at any depth unless it starts with "./" or "/".
static bool glob_matches(const char *glob, const char *path)
{
    bool anchored = glob[0] == '/' || starts_with(glob, "./");
    if (anchored || starts_with(glob, "*/") || starts_with(glob, "**/"))
        glob = strchr(glob, '/') + 1;
    size_t length = strlen(glob);
    char trimmed[PATH_MAX];
    if (length && glob[length - 1] == '/') {
        snprintf(trimmed, sizeof trimmed, "%.*s", (int)length - 1, glob);
        glob = trimmed;
    }
    while (fnmatch(glob, path, FNM_LEADING_DIR) != 0) {
        path = strchr(path, '/');
        if (!path || anchored)
            return false;
        path++;
    }
    return true;
}

bool path_is_excluded(const Strings *excludes, const char *path)
{
    ARRAY_EACH (glob, excludes)
        if (glob_matches(*glob, path))
            return true;
    return false;
}

// Shells complete paths from the current folder, so a glob may start with the root.
static const Strings *excludes_under(Arena *arena, const Strings *excludes, const char *root)
{
    Strings *globs = ARENA_NEW(arena, Strings);
    const char *prefix = path_join(arena, root, "");
    ARRAY_EACH (glob, excludes) {
        ARRAY_PUSH(arena, globs, *glob);
        if (*prefix && starts_with(*glob, prefix))
            ARRAY_PUSH(arena, globs, arena_printf(arena, "./%s", *glob + strlen(prefix)));
    }
    return globs;
}

static int compare_entries(const void *a, const void *b)
{
    return strcmp(((const Entry *)a)->name, ((const Entry *)b)->name);
}

static void **identity_slot(Arena *arena, Table *table, const struct stat *status)
{
    uint64_t identity[] = {status->st_dev, status->st_ino};
    return table_slot(arena, table, identity, sizeof identity);
}

static bool is_first_visit(Walk *walk, DIR *folder)
{
    struct stat status;
    if (fstat(dirfd(folder), &status) != 0)
        return false;
    void **slot = identity_slot(walk->scratch, &walk->folders, &status);
    bool first = !*slot;
    *slot = walk;
    return first;
}

// Leaves `entries` empty for a folder that was seen before or is our own output.
static bool read_folder(Walk *walk, const char *location, Entries *entries)
{
    DIR *folder = opendir(location);
    if (!folder)
        return false;
    bool wanted = is_first_visit(walk, folder);
    for (struct dirent *found; wanted && (found = readdir(folder));) {
        const char *name = found->d_name;
        if (name[0] == '.') {
            wanted = !same_string(name, OUTPUT_MARKER);
            if (same_string(name, ".") || same_string(name, "..") || same_string(name, ".git"))
                continue;
        }
        // MAQAO's cc_fcts.cc and cc_loops.cc are call chains, and no C++.
        if (starts_with(name, "cc_") && ends_with(location, "/callchains"))
            continue;
        Entry entry = {arena_strdup(walk->scratch, name), found->d_ino, found->d_type};
        struct stat status;
        if (entry.type == DT_UNKNOWN &&
            fstatat(dirfd(folder), name, &status, AT_SYMLINK_NOFOLLOW) == 0)
            entry.type = IFTODT(status.st_mode);
        ARRAY_PUSH(walk->scratch, entries, entry);
    }
    closedir(folder);
    if (!wanted)
        entries->count = 0;
    ARRAY_SORT(entries, compare_entries);
    return true;
}

static void add_file(Walk *walk, RootedPath file, ino_t inode)
{
    ARRAY_PUSH(walk->scratch, &walk->files, (FoundFile){file.root, file.path, inode});
}

static const char *location_of(Arena *arena, RootedPath entry)
{
    return *entry.path ? path_join(arena, entry.root, entry.path) : entry.root;
}

// Adds the files below a folder, and puts its symbolic links aside for later. An unreadable root is
// an error, and any other unreadable folder a warning.
static void add_folder(Walk *walk, RootedPath folder)
{
    const char *location = location_of(walk->scratch, folder);
    Entries entries = {0};
    if (!read_folder(walk, location, &entries)) {
        if (*folder.path)
            context_warn(walk->context, location, 0, "folder left out: %s", strerror(errno));
        else
            context_fail(walk->context, location, 0, "cannot read the --src folder: %s",
                         strerror(errno));
    }
    ARRAY_EACH (entry, &entries) {
        RootedPath child = {folder.root, path_join(walk->scratch, folder.path, entry->name),
                            folder.excludes};
        if (path_is_excluded(child.excludes, child.path))
            continue;
        if (entry->type == DT_REG)
            add_file(walk, child, entry->inode);
        else if (entry->type == DT_DIR)
            add_folder(walk, child);
        else if (entry->type == DT_LNK)
            ARRAY_PUSH(walk->scratch, &walk->links, child);
    }
}

// A link to a folder above the root would bring in all that lies beside the tree.
static bool leads_above_root(Arena *arena, RootedPath link)
{
    const char *target = path_resolve(arena, location_of(arena, link));
    const char *root = path_resolve(arena, link.root);
    return !target || !root || starts_with(root, path_join(arena, target, ""));
}

static void follow_link(Walk *walk, RootedPath link)
{
    struct stat status;
    if (stat(location_of(walk->scratch, link), &status) != 0)
        return;
    if (S_ISREG(status.st_mode))
        add_file(walk, link, status.st_ino);
    else if (S_ISDIR(status.st_mode) && !leads_above_root(walk->scratch, link))
        add_folder(walk, link);
}

static int compare_inodes(const void *a, const void *b)
{
    const FoundFile *x = *(FoundFile *const *)a, *y = *(FoundFile *const *)b;
    return x->inode == y->inode ? COMPARE(x, y) : COMPARE(x->inode, y->inode);
}

// Sets `original` for each path that leads to the same file as an earlier one. Equal inode numbers
// are confirmed with stat(), since two devices may use the same number, and some file systems make
// them up.
static void find_originals(Walk *walk)
{
    size_t count = walk->files.count;
    FoundFile **sorted = ARENA_NEW_ARRAY(walk->scratch, FoundFile *, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = &walk->files.items[i];
    array_sort(sorted, count, sizeof *sorted, compare_inodes);
    Table firsts = {0};
    for (size_t i = 0; i < count; i++) {
        FoundFile *found = sorted[i];
        struct stat status;
        bool shared = (i > 0 && sorted[i - 1]->inode == found->inode) ||
                      (i + 1 < count && sorted[i + 1]->inode == found->inode);
        if (!shared || stat(path_join(walk->scratch, found->root, found->path), &status) != 0)
            continue;
        void **first = identity_slot(walk->scratch, &firsts, &status);
        found->original = *first;
        if (!*first)
            *first = found;
    }
}

// Lets the file also be found under the base name of a link to it.
static void add_alias(Arena *arena, Tree *tree, SourceFile *file, const char *name)
{
    if (same_string(name, path_base_name(file->path)))
        return;
    SourceFiles namesakes = tree_namesakes(tree, name);
    ARRAY_EACH (namesake, &namesakes)
        if (*namesake == file)
            return;
    tree_add_name(arena, tree, file, arena_strdup(arena, name));
}

static Tree *list_files(Walk *walk, const TreeOptions *options)
{
    Tree *tree = tree_create(walk->context, options);
    find_originals(walk);
    ARRAY_EACH (found, &walk->files) {
        if (found->original)
            add_alias(walk->context->arena, tree, found->original->file,
                      path_base_name(found->path));
        else
            found->file = tree_add(walk->context, tree, found->root, found->path);
    }
    return tree;
}

Tree *tree_open(Context *context, const TreeOptions *options)
{
    Walk walk = {.context = context, .scratch = arena_create()};
    const char *earlier_failure = context->error.cause;
    ARRAY_EACH (root, &options->roots) {
        if (is_regular_file(path_join(walk.scratch, *root, OUTPUT_MARKER)))
            context_fail(context, *root, 0,
                         "this is ovannotate's own output; give --src the original sources");
        add_folder(&walk, (RootedPath){*root, "",
                                       excludes_under(walk.scratch, &options->excludes, *root)});
    }
    for (size_t i = 0; i < walk.links.count; i++)
        follow_link(&walk, walk.links.items[i]);
    Tree *tree = context->error.cause == earlier_failure ? list_files(&walk, options) : NULL;
    arena_destroy(walk.scratch);
    return tree;
}
