// Finds an address's chain of inlined functions, and its line. A function's entries are read once,
// into a tree of scopes with the addresses that each covers.
#include "image_parts.h"

#include "ovannotate/base/text.h"

#include <dwarf.h>

// How far back in the line table to look for an entry that belongs to an address's scope.
enum { MOST_ENTRIES_BACK = 32 };

typedef struct ScopeTree ScopeTree;
typedef struct {
    Dwarf_Addr start, end;
    ScopeTree *scope;
} Piece;

struct ScopeTree {
    Scope scope;
    Dwarf_Die die;
    bool has_read_pieces;
    ARRAY(Piece) pieces; // of the functions that were inlined directly into it
};

static SourcePoint point_of(BinaryPlace place, Dwarf_Word column)
{
    return (SourcePoint){place.path, place.line, (unsigned)column};
}

static ScopeTree *new_scope(Arena *arena, Dwarf_Die *die, const Scope *parent)
{
    ScopeTree *tree = ARENA_NEW(arena, ScopeTree);
    const char *name = string_attribute(die, DW_AT_name);
    name = name ? name : string_attribute(die, DW_AT_linkage_name);
    *tree = (ScopeTree){{parent, name ? name : ""}, *die};
    return tree;
}

static bool follow(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(die, name, &attribute), die);
}

// gcc gives a lambda's operator() no place. The class that its `this` points to has one.
static BinaryPlace declared_place(Arena *arena, Dwarf_Die die)
{
    enum { MOST_QUALIFIERS = 4 };
    BinaryPlace place = place_of_entry(arena, &die, DW_AT_decl_file, DW_AT_decl_line);
    bool found = !place.path && follow(&die, DW_AT_object_pointer);
    for (int i = 0; found && i < MOST_QUALIFIERS && follow(&die, DW_AT_type);)
        i++;
    return found ? place_of_entry(arena, &die, DW_AT_decl_file, DW_AT_decl_line) : place;
}

static void read_places(Arena *arena, ScopeTree *tree)
{
    Dwarf_Attribute attribute;
    Dwarf_Word column = 0;
    dwarf_formudata(dwarf_attr(&tree->die, DW_AT_call_column, &attribute), &column);
    tree->scope.called =
        point_of(place_of_entry(arena, &tree->die, DW_AT_call_file, DW_AT_call_line), column);
    tree->scope.declared = point_of(declared_place(arena, tree->die), 0);
    tree->scope.producer = tree->scope.parent->producer;
    tree->scope.unit = tree->scope.parent->unit;
}

// Adds the inlined functions below `holder`, which is the scope's entry or a block in it.
static void read_pieces(Arena *arena, ScopeTree *tree, Dwarf_Die *holder, unsigned depth)
{
    Dwarf_Die die;
    if (depth > MOST_NESTING || dwarf_child(holder, &die) != 0)
        return;
    do {
        if (dwarf_tag(&die) == DW_TAG_lexical_block)
            read_pieces(arena, tree, &die, depth + 1);
        if (dwarf_tag(&die) != DW_TAG_inlined_subroutine)
            continue;
        ScopeTree *inlined = new_scope(arena, &die, &tree->scope);
        Dwarf_Addr base, start, end;
        for (ptrdiff_t next = 0; (next = dwarf_ranges(&die, next, &base, &start, &end)) > 0;)
            ARRAY_PUSH(arena, &tree->pieces, (Piece){start, end, inlined});
    } while (dwarf_siblingof(&die, &die) == 0);
}

static void read_once(Arena *arena, ScopeTree *tree)
{
    if (tree->has_read_pieces)
        return;
    if (tree->scope.parent)
        read_places(arena, tree);
    read_pieces(arena, tree, &tree->die, 0);
    tree->has_read_pieces = true;
}

// The scope directly within `tree` that holds the address, or NULL.
static ScopeTree *inlined_at(Arena *arena, ScopeTree *tree, Dwarf_Addr address)
{
    read_once(arena, tree);
    ARRAY_EACH (piece, &tree->pieces)
        if (piece->start <= address && address < piece->end)
            return piece->scope;
    return NULL;
}

static const Scope *scope_at(Arena *arena, ScopeTree *tree, Dwarf_Addr address)
{
    unsigned depth = 0;
    for (ScopeTree *inner; (inner = inlined_at(arena, tree, address)) && depth < MOST_NESTING;
         depth++)
        tree = inner;
    return &tree->scope;
}

// A function and its cold part have one entry, and so one tree. NULL without an entry.
static ScopeTree *tree_of(Image *image, CompileUnit *unit, Code *code)
{
    const CodeSource *source = code_source(image->arena, &image->binary, code);
    Dwarf_Die *die = table_find(&unit->subprograms, &code->address, sizeof code->address);
    if (!die)
        return NULL;
    void **slot = table_slot(image->arena, &image->scopes, &die->addr, sizeof die->addr);
    if (!*slot) {
        ScopeTree *tree = *slot = new_scope(image->arena, die, NULL);
        tree->scope.declared = point_of(source->place, 0);
        tree->scope.producer = source->producer;
        tree->scope.unit = source->unit;
    }
    return *slot;
}

static SourcePoint point_of_entry(Arena *arena, CompileUnit *unit, Dwarf_Line *entry)
{
    int line = 0, column = 0;
    bool past_end = false;
    dwarf_lineno(entry, &line);
    dwarf_linecol(entry, &column);
    dwarf_lineendsequence(entry, &past_end);
    const char *path = past_end ? NULL : dwarf_linesrc(entry, NULL, NULL);
    return point_of(place_in_unit(arena, &unit->root, path, line), (Dwarf_Word)column);
}

static bool may_be_in(const Scope *scope, const SourcePoint *point)
{
    return point->path && same_string(point->path, scope->declared.path) &&
           (point->line >= scope->declared.line || !scope->parent);
}

// The entry that covers an address may have no line, as clang gives to code that it merged. With
// gcc it may be the line of an inlined function that has no instructions left. In both cases the
// nearest earlier entry of the same scope serves.
static SourcePoint point_at(Arena *arena, CompileUnit *unit, ScopeTree *tree, const Code *code,
                            Dwarf_Addr address)
{
    Dwarf_Lines *lines;
    size_t count;
    if (dwarf_getsrclines(&unit->root, &lines, &count) != 0)
        return (SourcePoint){0};
    size_t end = first_line_from(lines, count, address + 1);
    const Scope *scope = scope_at(arena, tree, address);
    for (size_t i = end; i-- && end - i <= MOST_ENTRIES_BACK;) {
        Dwarf_Addr start = line_address(lines, i);
        if (start < code->address)
            break;
        SourcePoint point = point_of_entry(arena, unit, dwarf_onesrcline(lines, i));
        if (may_be_in(scope, &point) &&
            (start == line_address(lines, end - 1) || scope_at(arena, tree, start) == scope))
            return point;
    }
    return end ? point_of_entry(arena, unit, dwarf_onesrcline(lines, end - 1)) : (SourcePoint){0};
}

void find_source(Image *image, Code *code, uint64_t address, CodePoint *found)
{
    if (!image->binary.debug)
        image->binary.debug = debug_info_open(image->arena, image->debug.elf);
    CompileUnit *unit = unit_at(image->binary.debug, code->address);
    ScopeTree *tree = unit ? tree_of(image, unit, code) : NULL;
    if (!tree)
        return;
    found->scope = scope_at(image->arena, tree, address);
    found->point = point_at(image->arena, unit, tree, code, address);
}

static void add_named(Arena *arena, ScopeTree *tree, const char *start, unsigned depth,
                      Scopes *found)
{
    read_once(arena, tree);
    if (depth && starts_with(tree->scope.name, start))
        ARRAY_PUSH(arena, found, &tree->scope);
    ARRAY_EACH (piece, &tree->pieces)
        if (depth < MOST_NESTING &&
            (piece == tree->pieces.items || piece[-1].scope != piece->scope))
            add_named(arena, piece->scope, start, depth + 1, found);
}

Scopes image_scopes_named(Image *image, const Scope *scope, const char *start)
{
    Scopes found = {0};
    add_named(image->arena, (ScopeTree *)scope, start, 0, &found);
    return found;
}
