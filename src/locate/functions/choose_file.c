// Chooses among files that have the same base name (namesakes), since reports often give no more
// than that. It sets each loop's `file`, and drops the definitions in the files that lose.
//
// Say that the tree has omp/relax.c and serial/relax.c, and the report has relax._omp_fn.0 with
// "relax.c:22-24". The first pass weighs each file by itself: how much of the report's path it
// shares, whether the function has a directive there, and how well the lines fit its loops. Here
// only omp/relax.c has a directive. The second pass breaks the remaining ties with the results of
// the first: a build that took several files from omp/ probably took the others from there too.
#include "placing.h"

#include <math.h>
#include <string.h>

// A folder wins a tie when this many other files were chosen from it.
enum { FOLDER_CONSENSUS = 2 };
// Limits on the mean range_score() in a file: the least at which the lines fit the file, and the
// lead by which one file beats another.
#define FITTING 1.0
#define CLEARLY_BETTER 1.5

// The sum of some ranges' scores, and their number.
typedef struct {
    double total, ranges;
} Scores;

// A file that may be the one.
typedef struct {
    SourceFile *file;
    size_t suffix; // path components shared with the report's
    bool lacks_directive;
    Scores scores;
    double mean; // NAN without ranges
} Candidate;
typedef ARRAY(Candidate) Candidates;

// One decision: which file a group means by a base name. When `base_name` is NULL, it is which of
// the files that define the group's function. `best` holds the candidates that are still in the
// race.
typedef struct {
    RowGroup *group;
    const char *base_name;
    bool defines; // each candidate defines the group's function
    Candidates candidates, best;
    const char *doubt;
} FileChoice;

typedef struct {
    Placing *placing;
    Arena *arena;
    ARRAY(FileChoice) choices;
    Table file_scores;  // from a file to the Scores of all groups whose function it defines
    Table chosen;       // the files that won a choice in the first pass
    Table folder_votes; // counts those files: "folder/" at any depth, "folder/." directly in it
    Table wins;         // from "winner's folder\nloser's folder" to the files that won
} Choosing;

// The most path components that the file shares with a path of the row, and at least `best`.
static size_t best_suffix(const Row *row, const SourceFile *file, size_t best)
{
    ARRAY_EACH (span, &row->spans) {
        size_t shared = path_shared_suffix(span->path, file->location);
        best = shared > best ? shared : best;
    }
    return best;
}

static bool is_in_a_definition(const RowGroup *group, const SourceFile *file, unsigned line)
{
    ARRAY_EACH (function, &group->definitions)
        if ((*function)->file == file && construct_holds_line(*function, line))
            return true;
    return false;
}

// Collects the evidence for one file, and adds its scores to the file's totals.
static Candidate weigh(Choosing *choosing, const FileChoice *choice, SourceFile *file)
{
    const RowGroup *group = choice->group;
    Candidate candidate = {.file = file, .suffix = best_suffix(group->head->row, file, 1)};
    bool in_function = false, in_region = false;
    ARRAY_EACH (loop, &group->loops) {
        if (!choice->base_name || !same_string(loop->row->file, choice->base_name) || !loop->last)
            continue;
        candidate.suffix = best_suffix(loop->row, file, candidate.suffix);
        candidate.scores.total += range_score(choosing->placing, group, loop, file, 0);
        candidate.scores.ranges++;
        in_function |= is_in_a_definition(group, file, loop->first) ||
                       is_in_a_definition(group, file, loop->last);
        in_region |= outlined_around(loop_at(file, loop->first)) ||
                     outlined_around(loop_at(file, loop->last));
    }
    bool outlined = group_looks_outlined(choosing->placing, group);
    candidate.lacks_directive = outlined && choice->defines;
    ARRAY_EACH (function, &group->definitions)
        if (outlined && (*function)->file == file &&
            holds_outlined_directive(choosing->arena, *function))
            candidate.lacks_directive = false;
    // Loops outside the function or the region may all be inlined, but that is the rarer case.
    if ((choice->defines && !in_function) || (outlined && !in_region))
        candidate.scores.total -= candidate.scores.ranges;
    if (choice->defines) {
        Scores *all =
            TABLE_ENTRY(choosing->arena, &choosing->file_scores, Scores, &file, sizeof file);
        *all = (Scores){all->total + candidate.scores.total, all->ranges + candidate.scores.ranges};
    }
    return candidate;
}

// The first pass: fills `best` with the candidates that no other clearly beats.
//
// Of two namesakes that define the same function only one was built, so each is judged by the loops
// of all groups. Namesakes that merely hold a nameless region's loops may both have been built, so
// they are judged by this group's loops alone.
static void keep_best(Choosing *choosing, FileChoice *choice)
{
    size_t suffix = 0;
    bool any_directive = false;
    ARRAY_EACH (candidate, &choice->candidates) {
        const Scores *all =
            table_find(&choosing->file_scores, &candidate->file, sizeof candidate->file);
        const Scores *scores =
            choice->defines && all && candidate->scores.ranges > 0 ? all : &candidate->scores;
        candidate->mean = scores->ranges > 0 ? scores->total / scores->ranges : NAN;
        suffix = candidate->suffix > suffix ? candidate->suffix : suffix;
        ARRAY_PUSH(choosing->arena, &choice->best, *candidate);
    }
    ARRAY_KEEP(candidate, &choice->best, candidate->suffix == suffix);
    ARRAY_EACH (candidate, &choice->best)
        any_directive |= !candidate->lacks_directive;
    ARRAY_KEEP(candidate, &choice->best, !any_directive || !candidate->lacks_directive);
    double best = NAN;
    ARRAY_EACH (candidate, &choice->best)
        best = fmax(best, candidate->mean);
    // When none fits, the right file has been edited, and the lines say nothing.
    if (best >= FITTING || (!choice->defines && best >= -1))
        ARRAY_KEEP(candidate, &choice->best, candidate->mean > best - CLEARLY_BETTER);
}

static void add_choice(Choosing *choosing, RowGroup *group, const char *base_name)
{
    FileChoice choice = {.group = group, .base_name = base_name};
    SourceFiles files = {0};
    ARRAY_EACH (function, &group->definitions) {
        SourceFile *file = (*function)->file;
        bool listed = files.count && files.items[files.count - 1] == file;
        if (!listed && (!base_name || same_string(path_base_name(file->path), base_name)))
            ARRAY_PUSH(choosing->arena, &files, file);
    }
    choice.defines = files.count > 0;
    if (!choice.defines && base_name)
        files = tree_namesakes(choosing->placing->tree, base_name);
    bool has_given_file = false;
    ARRAY_EACH (file, &files)
        has_given_file |= *file == group->given_file;
    ARRAY_EACH (file, &files)
        if (!has_given_file || *file == group->given_file)
            ARRAY_PUSH(choosing->arena, &choice.candidates,
                       files.count > 1 ? weigh(choosing, &choice, *file)
                                       : (Candidate){.file = *file});

    ARRAY_PUSH(choosing->arena, &choosing->choices, choice);
}

// Adds a choice for each base name of the group's loops, and one for the function's own file if it
// has none of those names.
static void add_choices(Choosing *choosing, RowGroup *group)
{
    Strings base_names = {0};
    ARRAY_EACH (loop, &group->loops) {
        if (is_open(loop) && loop->row->file && !strings_contain(&base_names, loop->row->file)) {
            ARRAY_PUSH(choosing->arena, &base_names, loop->row->file);
            add_choice(choosing, group, loop->row->file);
        }
    }
    ARRAY_EACH (function, &group->definitions)
        if (strings_contain(&base_names, path_base_name((*function)->file->path)))
            return;
    if (group->definitions.count)
        add_choice(choosing, group, NULL);
}

// The file's path with its --src in front.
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

// The files in the winner's folder that beat a namesake in the loser's folder.
static Strings *wins(Choosing *choosing, const SourceFile *winner, const SourceFile *loser)
{
    Arena *arena = choosing->arena;
    const char *key = arena_printf(arena, "%s\n%s", path_folder(arena, winner->location),
                                   path_folder(arena, loser->location));
    return TABLE_ENTRY(arena, &choosing->wins, Strings, key, strlen(key));
}

// Records the winner of a choice as a vote for each folder above it.
static void count_votes(Choosing *choosing, const FileChoice *choice)
{
    SourceFile *file = choice->best.items[0].file;
    void **chosen = table_slot(choosing->arena, &choosing->chosen, &file, sizeof file);
    if (*chosen)
        return;
    *chosen = file;
    const char *path = rooted(choosing->arena, file);
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
        ++*folder_votes(choosing, path, (size_t)(slash + 1 - path), false);
    ++*folder_votes(choosing, path, (size_t)(path_base_name(path) - path), true);
    ARRAY_EACH (candidate, &choice->candidates)
        if (candidate->file != file)
            ARRAY_PUSH(choosing->arena, wins(choosing, file, candidate->file), file->path);
}

// The votes for `file` against `rival`: how many chosen files lie in the folder where their paths
// part. For app/omp/a.c against app/serial/a.c, those below app/omp/.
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
static bool folder_usually_wins(Choosing *choosing, const SourceFile *file, const SourceFile *rival)
{
    size_t won = wins(choosing, file, rival)->count;
    return won >= FOLDER_CONSENSUS && FOLDER_CONSENSUS * wins(choosing, rival, file)->count <= won;
}

// Keeps only the candidate whose folder beats every rival's, if there is one. A folder does so when
// it usually wins, or has at least `least` votes while the rival's has none.
static bool settle_by_folder(Choosing *choosing, FileChoice *choice, size_t least)
{
    ARRAY_EACH (candidate, &choice->best) {
        bool wins_all = true;
        ARRAY_EACH (rival, &choice->best)
            wins_all =
                wins_all && (rival == candidate ||
                             folder_usually_wins(choosing, candidate->file, rival->file) ||
                             (votes_against(choosing, candidate->file, rival->file) >= least &&
                              !votes_against(choosing, rival->file, candidate->file)));
        if (wins_all) {
            choice->best = (Candidates){candidate, 1, 1};
            return true;
        }
    }
    return false;
}

static bool is_chosen(const Choosing *choosing, const Candidate *candidate)
{
    return table_find(&choosing->chosen, &candidate->file, sizeof candidate->file) != NULL;
}

// The second pass, for a choice with several best candidates. It prefers a file that another row
// has chosen, then a folder with several votes. Failing those, a small lead in score or a single
// vote decides, with a doubt.
static void break_tie(Choosing *choosing, FileChoice *choice)
{
    bool any_chosen = false, namesakes = true;
    double best = NAN;
    ARRAY_EACH (candidate, &choice->best) {
        any_chosen |= is_chosen(choosing, candidate);
        namesakes &=
            path_shared_suffix(candidate->file->path, choice->best.items[0].file->path) > 0;
    }
    // Other rows show that a file was built, and a program has only one function of a name, unless
    // it is static.
    bool any_static = false;
    ARRAY_EACH (function, &choice->group->definitions)
        any_static |=
            (*function)->is_static || (source_is_fortran((*function)->file) &&
                                       !choice->group->symbol.fortran && *(*function)->scope);
    if (any_chosen && (namesakes || !any_static))
        ARRAY_KEEP(candidate, &choice->best, is_chosen(choosing, candidate));
    if (choice->best.count == 1 || settle_by_folder(choosing, choice, FOLDER_CONSENSUS))
        return;
    ARRAY_EACH (candidate, &choice->best)
        best = fmax(best, candidate->mean);
    ARRAY_KEEP(candidate, &choice->best,
               !(best >= FITTING) || candidate->mean > best - CLEARLY_BETTER / 2);
    if (choice->best.count == 1)
        choice->doubt = "of the files with that name, its loops fit this one best";
    else if (settle_by_folder(choosing, choice, 1))
        choice->doubt = "of the files that fit, only this one lies beside another row's";
}

// Overrules the first pass when a namesake's folder usually wins. If the right file was edited
// after the run, an unused copy in another folder can fit the old lines better.
static void prefer_built_folder(Choosing *choosing, FileChoice *choice)
{
    const Candidate *best = &choice->best.items[0];
    ARRAY_EACH (candidate, &choice->candidates) {
        if (candidate->file != best->file && choice->defines && candidate->suffix == best->suffix &&
            !candidate->lacks_directive &&
            folder_usually_wins(choosing, candidate->file, best->file)) {
            choice->best = (Candidates){candidate, 1, 1};
            choice->doubt =
                "a namesake fits the lines better, but the other rows are in this folder";
            return;
        }
    }
}

static void refuse_as_ambiguous(Arena *arena, Placement *placement, const FileChoice *choice)
{
    refuse(placement, UNPLACED_AMBIGUOUS,
           arena_printf(arena,
                        "%zu files fit equally well; narrow --src, or use --exclude or --binary",
                        choice->best.count));
    ARRAY_EACH (candidate, &choice->best) {
        if (placement->row->kind == ROW_LOOP)
            ARRAY_PUSH(arena, &placement->candidates,
                       arena_printf(arena, "%s:%u", candidate->file->path, placement->first));
        else
            ARRAY_EACH (function, &choice->group->definitions)
                if ((*function)->file == candidate->file)
                    ARRAY_PUSH(arena, &placement->candidates, place_text(arena, *function));
    }
}

// Writes the outcome to the group, or refuses its rows when the tie remains.
static void apply(Arena *arena, const FileChoice *choice)
{
    RowGroup *group = choice->group;
    SourceFile *file = choice->best.count == 1 ? choice->best.items[0].file : NULL;
    ARRAY_EACH (loop, &group->loops) {
        if (!is_open(loop) || !choice->base_name ||
            !same_string(loop->row->file, choice->base_name))
            continue;
        loop->file = file;
        loop->doubt = choice->doubt;
        if (choice->best.count > 1)
            refuse_as_ambiguous(arena, loop, choice);
    }
    if (!choice->defines)
        return;
    if (!file && is_open(group->head))
        refuse_as_ambiguous(arena, group->head, choice);
    if (file)
        ARRAY_KEEP(function, &group->definitions,
                   (*function)->file == file ||
                       (choice->base_name &&
                        !same_string(path_base_name((*function)->file->path), choice->base_name)));
    group->doubt = choice->doubt ? choice->doubt : group->doubt;
}

void choose_files(Placing *placing)
{
    Choosing choosing = {.placing = placing, .arena = placing->arena};
    ARRAY_EACH (group, &placing->groups)
        if (!group->head->refusal)
            add_choices(&choosing, group);
    ARRAY_EACH (choice, &choosing.choices) {
        keep_best(&choosing, choice);
        if (choice->best.count == 1)
            count_votes(&choosing, choice);
    }
    ARRAY_EACH (choice, &choosing.choices) {
        if (choice->best.count > 1)
            break_tie(&choosing, choice);
        else if (choice->candidates.count > 1)
            prefer_built_folder(&choosing, choice);
        apply(placing->arena, choice);
    }
}
