// Pairs an earlier construct with its successor in two steps, and only when it is asked for.
//
//     1. Its function: by name in the same file, else by name in another changed file (it was
//        moved), else by its code in the same file (it was renamed).
//     2. All loops, regions and lambdas of that function: see pair_contents().
//
// Say relax() had loops A, B and C, and B was moved out into a new function that relax() calls. A
// and C pair in order. B has no partner left in relax(), and is found in the new function.
#include "lineage.h"

#include "pairing.h"

#include "ovannotate/base/set.h"

#include <string.h>

struct Lineage {
    Context *context;
    const Snapshot *snapshot;
    Tree *working;
    Pairing pairing;
    Table done;     // the files and functions that have been paired
    Table searched; // the names of the functions that were looked for in other files
};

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
        const char *name = construct_qualified_name(arena, *function);
        Constructs *group = TABLE_ENTRY(arena, &groups, Constructs, name, strlen(name));
        ARRAY_PUSH(arena, group, *function);
    }
    return groups;
}

// Pairs the functions that kept their file and name. Overloads are told apart by their code.
static void pair_file(Lineage *lineage, SourceFile *file)
{
    Arena *arena = lineage->context->arena;
    SourceFile *later_file = snapshot_successor(lineage->snapshot, file);
    if (!later_file || !set_add(arena, &lineage->done, &file, sizeof file))
        return;
    outline_files(lineage->context, lineage->working, &(SourceFiles){&later_file, 1});
    Constructs then = functions_of(arena, file), now = functions_of(arena, later_file);
    Table earlier = group_by_name(arena, &then), later = group_by_name(arena, &now);
    ARRAY_EACH (function, &then) {
        const char *name = construct_qualified_name(arena, *function);
        const Constructs *from = table_find_string(&earlier, name);
        const Constructs *to = table_find_string(&later, name);
        if (to && to->count == 1 && from->count == 1)
            pairing_join(&lineage->pairing, *function, to->items[0]);
        else if (to && *function == from->items[0])
            pair_by_likeness(&lineage->pairing, from, to, DEMAND_NOTHING);
    }
}

// The functions of that name. It outlines only the files that mention it.
static Constructs definitions_in(Context *context, Tree *tree, const SourceFiles *files,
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

// Looks for functions of this name in all changed files. Those that stayed in their file are paired
// first, so that a serial version of the same name is not taken for the moved one.
static void pair_moved_functions(Lineage *lineage, const char *name)
{
    if (!set_add(lineage->context->arena, &lineage->searched, name, strlen(name)))
        return;
    Context *context = lineage->context;
    const Snapshot *snapshot = lineage->snapshot;
    Constructs then = definitions_in(context, snapshot->tree, &snapshot->changed_then, name);
    Constructs now = definitions_in(context, lineage->working, &snapshot->changed_now, name);
    ARRAY_EACH (function, &then)
        pair_file(lineage, (*function)->file);
    pair_by_likeness(&lineage->pairing, &then, &now, DEMAND_RESEMBLANCE);
}

static void pair_function(Lineage *lineage, const Construct *function)
{
    Arena *arena = lineage->context->arena;
    pair_file(lineage, function->file);
    if (!pairing_partner(&lineage->pairing, function))
        pair_moved_functions(lineage, function->name);
    const SourceFile *later_file = snapshot_successor(lineage->snapshot, function->file);
    if (pairing_partner(&lineage->pairing, function) || !later_file)
        return;
    // It may have been renamed.
    Constructs then = functions_of(arena, function->file), now = functions_of(arena, later_file);
    pair_by_likeness(&lineage->pairing, &then, &now, DEMAND_RESEMBLANCE);
}

// Adds the constructs inside this one at any depth, but not nested functions.
static void add_contents(Arena *arena, Constructs *contents, const Construct *construct)
{
    ARRAY_EACH (child, &construct->children) {
        if ((*child)->kind == CONSTRUCT_FUNCTION)
            continue;
        ARRAY_PUSH(arena, contents, *child);
        add_contents(arena, contents, *child);
    }
}

// The constructs inside the function. With NULL, those outside any function, as in a file that is
// included into one.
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

static bool calls(const Construct *caller, const Construct *function)
{
    ARRAY_EACH (call, &caller->calls)
        if (same_string(call->name, function->name))
            return true;
    return false;
}

// A loop may have been moved out into a new function of the file, which the successor then calls.
static void pair_extracted(Lineage *lineage, const Constructs *then, const SourceFile *file,
                           const Construct *successor)
{
    Arena *arena = lineage->context->arena;
    Constructs functions = functions_of(arena, file), now = {0};
    ARRAY_EACH (function, &functions)
        if (!pairing_partner(&lineage->pairing, *function) &&
            (!successor || calls(successor, *function)))
            add_contents(arena, &now, *function);
    pair_by_likeness(&lineage->pairing, then, &now, DEMAND_NEAR_EQUALITY);
}

// Pairs the constructs inside a function, or with NULL those outside any. An unchanged function's
// pair one by one. Otherwise the surest evidence goes first: alike and in the same order; nearly
// equal anywhere in the function; nearly equal in a new function; partly alike in the same place.
static void pair_contents(Lineage *lineage, SourceFile *file, const Construct *function)
{
    Arena *arena = lineage->context->arena;
    const Construct *successor = function ? pairing_partner(&lineage->pairing, function) : NULL;
    const SourceFile *later_file = snapshot_successor(lineage->snapshot, file);
    const SourceFile *later = successor ? successor->file : later_file;
    if (!later)
        return;
    Constructs then = contents_of(arena, file, function), now = {0};
    if (successor || !function)
        now = contents_of(arena, later, successor);
    if (successor && then.count == now.count && !lineage_edited(lineage, function, successor)) {
        for (size_t i = 0; i < then.count; i++)
            pairing_join(&lineage->pairing, then.items[i], now.items[i]);
        return;
    }
    pair_in_order(&lineage->pairing, &then, &now);
    pair_by_likeness(&lineage->pairing, &then, &now, DEMAND_NEAR_EQUALITY);
    if (later == later_file)
        pair_extracted(lineage, &then, later, successor);
    pair_by_likeness(&lineage->pairing, &then, &now, DEMAND_SAME_PLACE);
}

Lineage *lineage_create(Context *context, const Snapshot *snapshot, Tree *working)
{
    Lineage *lineage = ARENA_NEW(context->arena, Lineage);
    *lineage = (Lineage){context, snapshot, working, {.arena = context->arena}};
    return lineage;
}

const Construct *lineage_successor(Lineage *lineage, const Construct *construct)
{
    const Construct *function = construct_enclosing(construct, CONSTRUCT_FUNCTION);
    const void *holder = function ? (const void *)function : construct->file->outline;
    if (set_add(lineage->context->arena, &lineage->done, &holder, sizeof holder)) {
        if (function)
            pair_function(lineage, function);
        else
            pair_file(lineage, construct->file);
        pair_contents(lineage, construct->file, function);
    }
    return pairing_partner(&lineage->pairing, construct);
}

const Construct *lineage_successor_in_file(Lineage *lineage, const Construct *construct)
{
    const SourceFile *later = snapshot_successor(lineage->snapshot, construct->file);
    if (!lineage_successor(lineage, construct) && later) {
        const Constructs *then = &construct->file->outline->constructs;
        ARRAY_EACH (other, then) // what stayed in its function is paired first
            lineage_successor(lineage, *other);
        pair_by_likeness(&lineage->pairing, then, &later->outline->constructs,
                         DEMAND_NEAR_EQUALITY);
    }
    return pairing_partner(&lineage->pairing, construct);
}

bool lineage_edited(Lineage *lineage, const Construct *construct, const Construct *successor)
{
    return !pairing_same_code(&lineage->pairing, construct, successor);
}
