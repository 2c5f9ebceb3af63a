// The locate stage's working state, and its steps in the order that locate.c runs them.
#pragma once

#include "ovannotate/source/queries/calls.h"
#include "ovannotate/source/queries/contents.h"
#include "ovannotate/source/queries/directives.h"
#include "ovannotate/source/queries/lines.h"
#include "ovannotate/source/queries/loops.h"

#include "ovannotate/base/table.h"
#include "ovannotate/base/text.h"
#include "ovannotate/locate/locate.h"
#include "ovannotate/symbols/symbol.h"

// What is known so far about one row's place.
typedef struct Placement Placement;
struct Placement {
    const Row *row;
    const Construct *construct; // NULL while unplaced
    bool inferred;
    const char *evidence;
    Strings candidates;
    UnplacedReason reason;
    const char *refusal; // why it has no place; later steps leave it alone

    // Loops: the file and lines to look at, which differ from the row's after an edit.
    SourceFile *file;
    unsigned first, last;
    const char *doubt; // why the file or the lines are only inferred
};

// A function row and its loops.
typedef struct {
    Placement *head;
    struct {
        Placement *items;
        size_t count;
    } loops;
    Symbol symbol;
    Constructs definitions;       // the functions that the symbol may name
    const Construct *function;    // the one that it does
    const char *doubt;            // why that is only inferred
    Constructs possible;          // of a region that is still open: the directives that it may be
    const SourceFile *given_file; // the file that a pin puts it in
    const Construct *from_binary; // where the debug information says it is
    SiteKind kind;
    bool given;  // by --map, --binary or an earlier hotspots.json
    bool shared; // its construct may serve other code too, such as a library's loop
} RowGroup;
typedef ARRAY(RowGroup *) RowGroups;

typedef struct {
    Context *context;
    Arena *arena;
    const LocateOptions *options;
    Toolchain *toolchain;
    const Profile *profile;
    Tree *tree;
    Placement *placements; // one for each row
    ARRAY(RowGroup) groups;
    CallGraph calls;          // of the files that were read so far
    Table groups_by_function; // functions.c
} Placing;

void refuse_foreign_rows(Placing *placing);
// --map, --binary and an earlier hotspots.json. False on failure.
bool apply_given_places(Placing *placing);
void find_definitions(Placing *placing);
void choose_files(Placing *placing);
void choose_functions(Placing *placing);
void follow_edits(Placing *placing);
void place_loops(Placing *placing, RowGroup *group);
void place_head(Placing *placing, RowGroup *group);
void infer_from_other_runs(Placing *placing);
void settle_open_heads(Placing *placing);
void place_loops_by_region(Placing *placing, RowGroup *group);
void refuse_unproven_libraries(Placing *placing);
void refuse_lone_main(Placing *placing);
void list_library_calls(Placing *placing);
// placement.c
bool is_open(const Placement *placement);
void place(Placement *placement, const Construct *construct, bool inferred, const char *evidence);
void refuse(Placement *placement, UnplacedReason reason, const char *detail);
void add_once(Arena *arena, Constructs *constructs, const Construct *construct);
// With a doubt, its own or the group's, the place is inferred.
void place_group(Placing *placing, RowGroup *group, SiteKind kind, const Construct *construct,
                 const char *evidence, const char *doubt);
// Of those that have a place; NULL without one.
const Placement *hottest_loop(const Placing *placing, const RowGroup *group);
// Refuses its loops too, and takes back any place.
void refuse_group(RowGroup *group, UnplacedReason reason, const char *detail);
const char *place_text(Arena *arena, const Construct *construct);
Strings places_text(Arena *arena, const Constructs *constructs);
// Whether the symbol cannot say which source function it is, as .omp_outlined. cannot.
bool group_is_anonymous(const RowGroup *group);
// Whether the row is a region, or a cut-off name that behaves like one.
bool unit_looks_outlined(const Placing *placing, const RowGroup *group);

// Reading a tree of more files than this for the calls into a library would take too long.
enum { SMALL_TREE_FILES = 2000 };

// definitions.c
// Whether the row or one of its loops gives the file's base name.
bool group_names_file(const RowGroup *group, const SourceFile *file);

// overloads.c: how well a definition's parameters match a signature's; negative when they cannot.
int signature_fit(Arena *arena, const Symbol *symbol, const Construct *function);

// Whether the group's code can hold this construct's: it is its own, or can have been inlined.
bool can_have_inlined(Placing *placing, const RowGroup *group, const Construct *construct);

// functions.c: the groups of the same function that share a run with this one, itself included.
RowGroups sibling_groups(Placing *placing, const RowGroup *group);

// conditions.c: calls `visit` with those of `constructs` that are compiled, for each setting of
// their #if conditions that agrees with the group's flags and places. False when they are too many.
typedef void SettingVisitor(const Constructs *compiled, void *data);
bool for_each_setting(Placing *placing, const RowGroup *group, const Constructs *constructs,
                      SettingVisitor *visit, void *data);
// Those that some such setting compiles.
Constructs maybe_compiled(Placing *placing, const RowGroup *group, const Constructs *constructs);
// Whether the two stand in different arms of one #if.
bool are_alternatives(const Construct *a, const Construct *b);

// likelihood.c: higher where a loop's range, moved by `shift` lines, is likelier to be the file's.
enum {
    SCORE_BROKEN = -6, // no compiler gives such lines
    SCORE_STRAY = -2,  // no loop holds it
    SCORE_GOOD = 2,    // it starts on a loop's header
    SCORE_WHOLE = 5,   // and ends on its last statement
};
int range_score(Placing *placing, const RowGroup *group, const Placement *loop,
                const SourceFile *file, long shift);

// ordinals.c: the directives of `scope` that the symbol's number can mean.
Constructs directives_by_number(Placing *placing, const RowGroup *group, const Construct *scope);
