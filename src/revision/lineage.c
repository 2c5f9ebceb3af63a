// A diff of lines cannot follow a loop: where neighbours share a header, it shows the deletion of
// one as an edit of the next. So constructs are paired whole, the most alike first, and every
// earlier construct takes part. A neighbour is then claimed by its own earlier self.
#include "lineage.h"

#include "likeness.h"

#include <string.h>

// A construct is compared with those this near its place in the list, which keeps the time linear.
enum { REACH = 100 };

struct Lineage {
    Context *context;
    const Snapshot *snapshot;
    Tree *working;
    Table partners; // from either construct of a pair to the other
    Table traits;   // by construct
    Table done;     // the files and functions that have been paired
    Table searched; // the names of the functions that were looked for in other files
};

typedef bool Accepts(const Lineage *lineage, const Traits *then, const Traits *now);

typedef struct {
    const Construct *then, *now;
    double likeness, surroundings;
    size_t shared_path, distance, order;
} Pair;

static const Construct *partner_of(const Lineage *lineage, const Construct *construct)
{
    return table_find(&lineage->partners, &construct, sizeof construct);
}

static void join(Lineage *lineage, const Construct *then, const Construct *now)
{
    Arena *arena = lineage->context->arena;
    *table_slot(arena, &lineage->partners, &then, sizeof then) = (void *)now;
    *table_slot(arena, &lineage->partners, &now, sizeof now) = (void *)then;
}

static const Traits *traits(Lineage *lineage, const Construct *construct)
{
    Arena *arena = lineage->context->arena;
    Traits **slot = (Traits **)table_slot(arena, &lineage->traits, &construct, sizeof construct);
    if (!*slot) {
        *slot = ARENA_NEW(arena, Traits);
        **slot = traits_of(arena, construct);
    }
    return *slot;
}

static bool is_first_visit(Lineage *lineage, Table *visited, const void *key, size_t length)
{
    void **slot = table_slot(lineage->context->arena, visited, key, length);
    bool first = !*slot;
    *slot = lineage;
    return first;
}

static int best_first(const void *left, const void *right)
{
    const Pair *a = left, *b = right;
    int order = COMPARE(b->likeness, a->likeness);
    order = order ? order : COMPARE(b->shared_path, a->shared_path);
    order = order ? order : COMPARE(b->surroundings, a->surroundings);
    order = order ? order : COMPARE(a->distance, b->distance);
    return order ? order : COMPARE(a->order, b->order);
}

static Pair weigh(const Traits *then, const Traits *now)
{
    const SourceFile *from = then->construct->file, *to = now->construct->file;
    return (Pair){
        then->construct,
        now->construct,
        .likeness = 3 * bag_likeness(&then->code, &now->code) +
                    bag_likeness(&then->header, &now->header) + (then->text == now->text),
        .surroundings = bag_likeness(&then->surroundings, &now->surroundings),
        .shared_path = path_shared_suffix(from->path, to->path),
    };
}

static bool same_kind(const Construct *a, const Construct *b)
{
    return a->kind == b->kind &&
           (a->kind != CONSTRUCT_DIRECTIVE || directive_is_outlined(a) == directive_is_outlined(b));
}

static Constructs unpaired(const Lineage *lineage, const Constructs *constructs)
{
    Constructs rest = {0};
    ARRAY_EACH (construct, constructs)
        if (!partner_of(lineage, *construct))
            ARRAY_PUSH(lineage->context->arena, &rest, *construct);
    return rest;
}

static void pair_up(Lineage *lineage, const Constructs *earlier, const Constructs *later,
                    Accepts *accepts)
{
    Constructs then = unpaired(lineage, earlier), now = unpaired(lineage, later);
    ARRAY(Pair) pairs = {0};
    for (size_t i = 0; i < then.count; i++) {
        size_t middle = i * now.count / then.count;
        for (size_t j = middle > REACH ? middle - REACH : 0; j < now.count && j <= middle + REACH;
             j++) {
            if (!same_kind(then.items[i], now.items[j]))
                continue;
            const Traits *a = traits(lineage, then.items[i]), *b = traits(lineage, now.items[j]);
            if (!accepts(lineage, a, b))
                continue;
            Pair pair = weigh(a, b);
            pair.distance = i > j ? i - j : j - i;
            pair.order = pairs.count;
            ARRAY_PUSH(lineage->context->arena, &pairs, pair);
        }
    }
    ARRAY_SORT(&pairs, best_first);
    ARRAY_EACH (pair, &pairs)
        if (!partner_of(lineage, pair->then) && !partner_of(lineage, pair->now))
            join(lineage, pair->then, pair->now);
}

static bool anything(__attribute__((unused)) const Lineage *lineage,
                     __attribute__((unused)) const Traits *then,
                     __attribute__((unused)) const Traits *now)
{
    return true;
}

static bool resembles(__attribute__((unused)) const Lineage *lineage, const Traits *then,
                      const Traits *now)
{
    return bag_likeness(&then->names, &now->names) >= 0.6 &&
           bag_likeness(&then->code, &now->code) >= 0.5;
}

static bool nearly_equals(__attribute__((unused)) const Lineage *lineage, const Traits *then,
                          const Traits *now)
{
    return bag_likeness(&then->names, &now->names) >= 0.75 &&
           bag_likeness(&then->code, &now->code) >= 0.75;
}

// The last construct before this one that has a partner: at the latest, its function.
static const Construct *paired_predecessor(const Lineage *lineage, const Construct *construct)
{
    const Constructs *all = &construct->file->outline->constructs;
    for (size_t i = construct->index; i-- > 0 && construct->index - i <= REACH;)
        if (partner_of(lineage, all->items[i]))
            return all->items[i];
    return NULL;
}

// A construct that stands where the earlier one stood may have been largely rewritten.
static bool takes_its_place(const Lineage *lineage, const Traits *then, const Traits *now)
{
    double names = bag_likeness(&then->names, &now->names);
    if (names < (bag_likeness(&then->header, &now->header) == 1 ? 0.3 : 0.5))
        return false;
    const Construct *before = paired_predecessor(lineage, then->construct);
    return before && partner_of(lineage, before) == paired_predecessor(lineage, now->construct);
}

static void add_functions(Arena *arena, Constructs *functions, const SourceFile *file,
                          const char *name)
{
    ARRAY_EACH (each, &file->outline->constructs)
        if ((*each)->kind == CONSTRUCT_FUNCTION && (!name || same_string((*each)->name, name)))
            ARRAY_PUSH(arena, functions, *each);
}

static Constructs functions_of(Arena *arena, const SourceFile *file)
{
    Constructs functions = {0};
    add_functions(arena, &functions, file, NULL);
    return functions;
}

// From each qualified name to the Constructs that have it.
static Table group_by_name(Arena *arena, const Constructs *functions)
{
    Table groups = {0};
    ARRAY_EACH (function, functions) {
        void **slot = table_slot_string(arena, &groups, construct_qualified_name(arena, *function));
        Constructs *group = *slot = *slot ? *slot : ARENA_NEW(arena, Constructs);
        ARRAY_PUSH(arena, group, *function);
    }
    return groups;
}

// Pairs the functions that kept their file and name.
static void pair_file(Lineage *lineage, SourceFile *file)
{
    Arena *arena = lineage->context->arena;
    SourceFile *successor = snapshot_successor(lineage->snapshot, file);
    if (!successor || !is_first_visit(lineage, &lineage->done, &file, sizeof file))
        return;
    outline_files(lineage->context, lineage->working, &(SourceFiles){&successor, 1});
    Constructs then = functions_of(arena, file), now = functions_of(arena, successor);
    Table earlier = group_by_name(arena, &then), later = group_by_name(arena, &now);
    ARRAY_EACH (function, &then) {
        const char *name = construct_qualified_name(arena, *function);
        const Constructs *from = table_find_string(&earlier, name);
        const Constructs *to = table_find_string(&later, name);
        if (to && to->count == 1 && from->count == 1)
            join(lineage, *function, to->items[0]);
        else if (to && *function == from->items[0])
            pair_up(lineage, from, to, anything);
    }
}

static Constructs functions_named(Context *context, Tree *tree, const SourceFiles *files,
                                  const char *name)
{
    SourceFiles mentioning = {0};
    ARRAY_EACH (file, files)
        if (source_load(context, *file) && strcasestr((*file)->content.bytes, name))
            ARRAY_PUSH(context->arena, &mentioning, *file);
    outline_files(context, tree, &mentioning);
    Constructs functions = {0};
    ARRAY_EACH (file, &mentioning)
        add_functions(context->arena, &functions, *file, name);
    return functions;
}

// A namesake that was there all along, such as a serial twin, is claimed by its earlier self.
static void pair_moved_functions(Lineage *lineage, const char *name)
{
    if (!is_first_visit(lineage, &lineage->searched, name, strlen(name)))
        return;
    Context *context = lineage->context;
    const Snapshot *snapshot = lineage->snapshot;
    Constructs then = functions_named(context, snapshot->tree, &snapshot->changed_then, name);
    Constructs now = functions_named(context, lineage->working, &snapshot->changed_now, name);
    ARRAY_EACH (function, &then)
        pair_file(lineage, (*function)->file);
    pair_up(lineage, &then, &now, resembles);
}

static void pair_function(Lineage *lineage, const Construct *function)
{
    Arena *arena = lineage->context->arena;
    pair_file(lineage, function->file);
    if (!partner_of(lineage, function))
        pair_moved_functions(lineage, function->name);
    const SourceFile *successor = snapshot_successor(lineage->snapshot, function->file);
    if (partner_of(lineage, function) || !successor)
        return;
    // It may have been renamed.
    Constructs then = functions_of(arena, function->file), now = functions_of(arena, successor);
    pair_up(lineage, &then, &now, resembles);
}

static void add_contents(Arena *arena, Constructs *contents, const Construct *construct)
{
    ARRAY_EACH (child, &construct->children) {
        if ((*child)->kind == CONSTRUCT_FUNCTION)
            continue;
        ARRAY_PUSH(arena, contents, *child);
        add_contents(arena, contents, *child);
    }
}

// Without a function: what stands outside any, as in a file that is included in one.
static Constructs contents_of(Arena *arena, const SourceFile *file, const Construct *function)
{
    Constructs contents = {0};
    if (function) {
        add_contents(arena, &contents, function);
        return contents;
    }
    ARRAY_EACH (construct, &file->outline->constructs)
        if (!construct_enclosing(*construct, CONSTRUCT_FUNCTION))
            ARRAY_PUSH(arena, &contents, *construct);
    return contents;
}

// A loop may have been moved out into a new function of the same file.
static void pair_extracted(Lineage *lineage, const Constructs *then, const SourceFile *file)
{
    Arena *arena = lineage->context->arena;
    Constructs functions = functions_of(arena, file), now = {0};
    ARRAY_EACH (function, &functions)
        if (!partner_of(lineage, *function))
            add_contents(arena, &now, *function);
    pair_up(lineage, then, &now, nearly_equals);
}

// `function` is NULL for what stands outside any.
static void pair_contents(Lineage *lineage, SourceFile *file, const Construct *function)
{
    Arena *arena = lineage->context->arena;
    const Construct *heir = function ? partner_of(lineage, function) : NULL;
    const SourceFile *later = heir ? heir->file : snapshot_successor(lineage->snapshot, file);
    if (!later)
        return;
    Constructs then = contents_of(arena, file, function), now = {0};
    if (heir || !function)
        now = contents_of(arena, later, heir);
    if (heir && then.count == now.count && !lineage_edited(lineage, function, heir)) {
        for (size_t i = 0; i < then.count; i++)
            join(lineage, then.items[i], now.items[i]);
        return;
    }
    pair_up(lineage, &then, &now, resembles);
    pair_extracted(lineage, &then, later);
    pair_up(lineage, &then, &now, takes_its_place);
}

Lineage *lineage_create(Context *context, const Snapshot *snapshot, Tree *working)
{
    Lineage *lineage = ARENA_NEW(context->arena, Lineage);
    *lineage = (Lineage){context, snapshot, working};
    return lineage;
}

const Construct *lineage_heir(Lineage *lineage, const Construct *construct)
{
    const Construct *function = construct_enclosing(construct, CONSTRUCT_FUNCTION);
    const void *holder = function ? (const void *)function : construct->file->outline;
    if (is_first_visit(lineage, &lineage->done, &holder, sizeof holder)) {
        if (function)
            pair_function(lineage, function);
        else
            pair_file(lineage, construct->file);
        pair_contents(lineage, construct->file, function);
    }
    return partner_of(lineage, construct);
}

bool lineage_edited(Lineage *lineage, const Construct *construct, const Construct *heir)
{
    return traits(lineage, construct)->text != traits(lineage, heir)->text;
}
