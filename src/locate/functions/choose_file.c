// Reports give base names. This chooses, for each row, among the files that have that name.
#include "placing.h"

#include <math.h>
#include <string.h>

// This many other files in a folder settle a choice.
enum { FOLDER_CONSENSUS = 2 };
// Mean scores of a file's ranges: the least that fits, and a difference that tells two files apart.
#define FITTING 1.0
#define CLEARLY_BETTER 1.5

typedef struct {
    double total, ranges;
} Scores;

typedef struct {
    SourceFile *file;
    size_t suffix; // path components shared with the report's
    bool lacks_directive;
    Scores scores;
    double mean; // NAN without ranges
} Option;
typedef ARRAY(Option) OptionList;

// One unit's use of one base name, or (without one) of the files that define its function.
typedef struct {
    Unit *unit;
    const char *base_name;
    bool defines; // each option defines the unit's function
    OptionList options, best;
    const char *doubt;
} Claim;

typedef struct {
    Placing *placing;
    Arena *arena;
    ARRAY(Claim) claims;
    Table file_scores;  // of all rows whose function the file defines
    Table chosen;       // files that some claim settled on by its own evidence
    Table folder_votes; // "folder/": such files anywhere below; "folder/.": directly in it
    Table wins;         // "winner's folder\nloser's folder": the base names where it won
} Choosing;

static size_t best_suffix(const Row *row, const SourceFile *file, size_t best)
{
    ARRAY_EACH (span, &row->spans) {
        size_t shared = path_shared_suffix(span->path, file->location);
        best = shared > best ? shared : best;
    }
    return best;
}

static bool is_in_a_definition(const Unit *unit, const SourceFile *file, unsigned line)
{
    ARRAY_EACH (function, &unit->definitions)
        if ((*function)->file == file && construct_holds_line(*function, line))
            return true;
    return false;
}

static bool has_directive(Arena *arena, const Construct *scope)
{
    Constructs lambdas = constructs_within(arena, scope, CONSTRUCT_LAMBDA);
    ARRAY_EACH (lambda, &lambdas)
        if (has_directive(arena, *lambda))
            return true;
    return outlined_within(arena, scope).count > 0;
}

static Option weigh(Choosing *choosing, const Claim *claim, SourceFile *file)
{
    const Unit *unit = claim->unit;
    Option option = {.file = file, .suffix = best_suffix(unit->head->row, file, 1)};
    bool in_function = false, in_region = false;
    ARRAY_EACH (loop, &unit->loops) {
        if (!claim->base_name || !same_string(loop->row->file, claim->base_name) || !loop->last)
            continue;
        option.suffix = best_suffix(loop->row, file, option.suffix);
        option.scores.total += range_score(choosing->placing, unit, loop, file, 0);
        option.scores.ranges++;
        in_function |= is_in_a_definition(unit, file, loop->first) ||
                       is_in_a_definition(unit, file, loop->last);
        in_region |= outlined_around(loop_at(file, loop->first)) ||
                     outlined_around(loop_at(file, loop->last));
    }
    bool outlined = unit_looks_outlined(choosing->placing, unit);
    option.lacks_directive = outlined && claim->defines;
    ARRAY_EACH (function, &unit->definitions)
        if (outlined && (*function)->file == file && has_directive(choosing->arena, *function))
            option.lacks_directive = false;
    // Loops outside the function or the region may all be inlined, but that is the rarer case.
    if ((claim->defines && !in_function) || (outlined && !in_region))
        option.scores.total -= option.scores.ranges;
    if (claim->defines) {
        Scores *all =
            TABLE_ENTRY(choosing->arena, &choosing->file_scores, Scores, &file, sizeof file);
        *all = (Scores){all->total + option.scores.total, all->ranges + option.scores.ranges};
    }
    return option;
}

// Twins that define one function are not both built, so all their rows speak for each. Namesakes
// that only hold an anonymous region's loops may be, so there each row speaks for itself.
static void keep_best(Choosing *choosing, Claim *claim)
{
    size_t suffix = 0;
    bool any_directive = false;
    ARRAY_EACH (option, &claim->options) {
        const Scores *all = table_find(&choosing->file_scores, &option->file, sizeof option->file);
        const Scores *scores =
            claim->defines && all && option->scores.ranges > 0 ? all : &option->scores;
        option->mean = scores->ranges > 0 ? scores->total / scores->ranges : NAN;
        suffix = option->suffix > suffix ? option->suffix : suffix;
        ARRAY_PUSH(choosing->arena, &claim->best, *option);
    }
    ARRAY_KEEP(option, &claim->best, option->suffix == suffix);
    ARRAY_EACH (option, &claim->best)
        any_directive |= !option->lacks_directive;
    ARRAY_KEEP(option, &claim->best, !any_directive || !option->lacks_directive);
    double best = NAN;
    ARRAY_EACH (option, &claim->best)
        best = fmax(best, option->mean);
    // When none fits, the right file has been edited, and the lines say nothing.
    if (best >= FITTING || (!claim->defines && best >= -1))
        ARRAY_KEEP(option, &claim->best, option->mean > best - CLEARLY_BETTER);
}

static void add_claim(Choosing *choosing, Unit *unit, const char *base_name)
{
    Claim claim = {.unit = unit, .base_name = base_name};
    SourceFiles files = {0};
    ARRAY_EACH (function, &unit->definitions) {
        SourceFile *file = (*function)->file;
        bool listed = files.count && files.items[files.count - 1] == file;
        if (!listed && (!base_name || same_string(path_base_name(file->path), base_name)))
            ARRAY_PUSH(choosing->arena, &files, file);
    }
    claim.defines = files.count > 0;
    if (!claim.defines && base_name)
        files = tree_namesakes(choosing->placing->tree, base_name);
    bool has_home = false;
    ARRAY_EACH (file, &files)
        has_home |= *file == unit->home;
    ARRAY_EACH (file, &files)
        if (!has_home || *file == unit->home)
            ARRAY_PUSH(choosing->arena, &claim.options,
                       files.count > 1 ? weigh(choosing, &claim, *file) : (Option){.file = *file});

    ARRAY_PUSH(choosing->arena, &choosing->claims, claim);
}

static void add_claims(Choosing *choosing, Unit *unit)
{
    Strings base_names = {0};
    ARRAY_EACH (loop, &unit->loops) {
        if (is_open(loop) && loop->row->file && !strings_contain(&base_names, loop->row->file)) {
            ARRAY_PUSH(choosing->arena, &base_names, loop->row->file);
            add_claim(choosing, unit, loop->row->file);
        }
    }
    ARRAY_EACH (function, &unit->definitions)
        if (strings_contain(&base_names, path_base_name((*function)->file->path)))
            return;
    if (unit->definitions.count)
        add_claim(choosing, unit, NULL);
}

static const char *rooted(Arena *arena, const SourceFile *file)
{
    return arena_printf(arena, "%s/%s", file->root, file->path);
}

static size_t *folder_votes(Choosing *choosing, const char *path, size_t folder_length,
                            bool directly)
{
    const char *key =
        arena_printf(choosing->arena, "%.*s%s", (int)folder_length, path, directly ? "." : "");
    return TABLE_ENTRY(choosing->arena, &choosing->folder_votes, size_t, key, strlen(key));
}

static Strings *wins(Choosing *choosing, const SourceFile *winner, const SourceFile *loser)
{
    Arena *arena = choosing->arena;
    const char *key = arena_printf(arena, "%s\n%s", path_folder(arena, winner->location),
                                   path_folder(arena, loser->location));
    return TABLE_ENTRY(arena, &choosing->wins, Strings, key, strlen(key));
}

static void count_votes(Choosing *choosing, const Claim *claim)
{
    SourceFile *file = claim->best.items[0].file;
    void **chosen = table_slot(choosing->arena, &choosing->chosen, &file, sizeof file);
    if (*chosen)
        return;
    *chosen = file;
    const char *path = rooted(choosing->arena, file);
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
        ++*folder_votes(choosing, path, (size_t)(slash + 1 - path), false);
    ++*folder_votes(choosing, path, (size_t)(path_base_name(path) - path), true);
    ARRAY_EACH (option, &claim->options)
        if (option->file != file)
            ARRAY_PUSH(choosing->arena, wins(choosing, file, option->file), file->path);
}

// The chosen files on this file's side of the point where its path leaves the rival's.
static size_t votes_against(Choosing *choosing, const SourceFile *file, const SourceFile *rival)
{
    const char *path = rooted(choosing->arena, file), *other = rooted(choosing->arena, rival);
    size_t common = 0;
    for (size_t i = 0; path[i] && path[i] == other[i]; i++)
        common = path[i] == '/' ? i + 1 : common;
    const char *slash = strchr(path + common, '/');
    return *folder_votes(choosing, path, slash ? (size_t)(slash + 1 - path) : common, !slash);
}

// Whether this file's folder has beaten the rival's for other base names, and hardly ever lost.
static bool is_built_twin(Choosing *choosing, const SourceFile *file, const SourceFile *rival)
{
    size_t won = wins(choosing, file, rival)->count;
    return won >= FOLDER_CONSENSUS && FOLDER_CONSENSUS * wins(choosing, rival, file)->count <= won;
}

// Keeps the one option whose folder has that many other rows while no rival's has any.
static bool settle_by_folder(Choosing *choosing, Claim *claim, size_t least)
{
    ARRAY_EACH (option, &claim->best) {
        bool wins_all = true;
        ARRAY_EACH (rival, &claim->best)
            wins_all = wins_all &&
                       (rival == option || is_built_twin(choosing, option->file, rival->file) ||
                        (votes_against(choosing, option->file, rival->file) >= least &&
                         !votes_against(choosing, rival->file, option->file)));
        if (wins_all) {
            claim->best = (OptionList){option, 1, 1};
            return true;
        }
    }
    return false;
}

static bool is_chosen(const Choosing *choosing, const Option *option)
{
    return table_find(&choosing->chosen, &option->file, sizeof option->file) != NULL;
}

static void break_tie(Choosing *choosing, Claim *claim)
{
    bool any_chosen = false, namesakes = true;
    double best = NAN;
    ARRAY_EACH (option, &claim->best) {
        any_chosen |= is_chosen(choosing, option);
        namesakes &= path_shared_suffix(option->file->path, claim->best.items[0].file->path) > 0;
    }
    // Other rows show that a file was built, and a program has only one function of a name, unless
    // it is static.
    bool any_static = false;
    ARRAY_EACH (function, &claim->unit->definitions)
        any_static |=
            (*function)->is_static || (source_is_fortran((*function)->file) &&
                                       !claim->unit->symbol.fortran && *(*function)->scope);
    if (any_chosen && (namesakes || !any_static))
        ARRAY_KEEP(option, &claim->best, is_chosen(choosing, option));
    if (claim->best.count == 1 || settle_by_folder(choosing, claim, FOLDER_CONSENSUS))
        return;
    ARRAY_EACH (option, &claim->best)
        best = fmax(best, option->mean);
    ARRAY_KEEP(option, &claim->best,
               !(best >= FITTING) || option->mean > best - CLEARLY_BETTER / 2);
    if (claim->best.count == 1)
        claim->doubt = "of the files with that name, its loops fit this one best";
    else if (settle_by_folder(choosing, claim, 1))
        claim->doubt = "of the files that fit, only this one lies beside another row's";
}

// After an edit, a twin in a folder that was not built can fit the old lines better.
static void prefer_built_folder(Choosing *choosing, Claim *claim)
{
    const Option *best = &claim->best.items[0];
    ARRAY_EACH (option, &claim->options) {
        if (option->file != best->file && claim->defines && option->suffix == best->suffix &&
            !option->lacks_directive && is_built_twin(choosing, option->file, best->file)) {
            claim->best = (OptionList){option, 1, 1};
            claim->doubt =
                "a namesake fits the lines better, but the other rows are in this folder";
            return;
        }
    }
}

static void refuse_as_ambiguous(Arena *arena, Placement *placement, const Claim *claim)
{
    refuse(placement, UNPLACED_AMBIGUOUS,
           arena_printf(arena,
                        "%zu files fit equally well; narrow --src, or use --exclude or --binary",
                        claim->best.count));
    ARRAY_EACH (option, &claim->best) {
        if (placement->row->kind == ROW_LOOP)
            ARRAY_PUSH(arena, &placement->candidates,
                       arena_printf(arena, "%s:%u", option->file->path, placement->first));
        else
            ARRAY_EACH (function, &claim->unit->definitions)
                if ((*function)->file == option->file)
                    ARRAY_PUSH(arena, &placement->candidates, place_text(arena, *function));
    }
}

static void apply(Arena *arena, const Claim *claim)
{
    Unit *unit = claim->unit;
    SourceFile *file = claim->best.count == 1 ? claim->best.items[0].file : NULL;
    ARRAY_EACH (loop, &unit->loops) {
        if (!is_open(loop) || !claim->base_name || !same_string(loop->row->file, claim->base_name))
            continue;
        loop->file = file;
        loop->doubt = claim->doubt;
        if (claim->best.count > 1)
            refuse_as_ambiguous(arena, loop, claim);
    }
    if (!claim->defines)
        return;
    if (!file && is_open(unit->head))
        refuse_as_ambiguous(arena, unit->head, claim);
    if (file)
        ARRAY_KEEP(function, &unit->definitions,
                   (*function)->file == file ||
                       (claim->base_name &&
                        !same_string(path_base_name((*function)->file->path), claim->base_name)));
    unit->doubt = claim->doubt ? claim->doubt : unit->doubt;
}

void choose_files(Placing *placing)
{
    Choosing choosing = {.placing = placing, .arena = placing->arena};
    ARRAY_EACH (unit, &placing->units)
        if (!unit->head->refusal)
            add_claims(&choosing, unit);
    ARRAY_EACH (claim, &choosing.claims) {
        keep_best(&choosing, claim);
        if (claim->best.count == 1)
            count_votes(&choosing, claim);
    }
    ARRAY_EACH (claim, &choosing.claims) {
        if (claim->best.count > 1)
            break_tie(&choosing, claim);
        else if (claim->options.count > 1)
            prefer_built_folder(&choosing, claim);
        apply(placing->arena, claim);
    }
}
