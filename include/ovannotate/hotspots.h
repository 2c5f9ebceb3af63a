// The locate stage: rows become sites in the source, merged, nested and ranked.
#pragma once

#include "ovannotate/options.h"
#include "ovannotate/outline.h"
#include "ovannotate/profile.h"

typedef struct Site Site;
typedef ARRAY(Site *) Sites;

typedef struct Hint Hint;
struct Hint {
    const char *rule;
    // All three are plain text on one line, start in lower case and have no final full stop.
    const char *brief;    // a few words for a headline: "slowest thread 24% over the mean"
    const char *evidence; // in the user's own numbers and identifiers
    const char *advice;   // what to try, or NULL. Lists print equal advice only the first time.
    double gain_seconds;  // NAN without an estimate
    // run-difference: by how much a later run is slower than the first; negative when it is faster.
    double slowdown_percent;
    Position at; // the expression at fault in the site's file; `line` is 0 for the whole site
    // Of a site's hint: the whole-run finding that speaks for it and its like. Lists print that
    // finding once, and only the brief here.
    const Hint *finding;
    Sites sites; // of a whole-run finding: those that it is about, most important first
};
typedef ARRAY(Hint *) Hints;

// Appends a copy, and returns it. A gain of 0 becomes NAN.
Hint *hint_add(Arena *arena, Hints *hints, Hint hint);
// Self-sufficient: the evidence, then the advice.
const char *hint_message(Arena *arena, const Hint *hint);

typedef enum { SITE_REGION, SITE_FUNCTION, SITE_LOOP } SiteKind;

struct Site {
    size_t id; // its index in Hotspots.sites
    SiteKind kind;
    unsigned rank;  // of its hotspot, from 1; a hidden hotspot keeps its rank
    Site *parent;   // NULL for a region or function, which are the hotspots
    Sites children; // hottest first

    SourceFile *file;
    // A region's directive, lambda or (when undecided) function. Never NULL. A loop site's is a
    // lambda where a library's loop runs that lambda as its body.
    const Construct *construct;
    Range header, range;  // the construct's, or those of the call that holds the lambda
    const char *function; // the qualified name of the function that the construct stands in
    // Tells apart hotspots that share a construct, such as kernels in one library loop; else NULL.
    const char *instance;
    const char *evidence;
    Strings candidates; // "path:line" of where else it may belong, for --map

    Rows rows;
    // One for each run, with the loops inside. Sums of maxima are capped by the parent's. A loop's
    // deviation is its hottest row's.
    Figures *figures;
    Figures *own;   // one for each run, without the loops inside
    size_t run;     // the run that `seconds` and `percent` are from; a loop has its hotspot's
    double seconds; // of the slowest thread
    double percent; // MAQAO's coverage
    double share;   // `seconds` in percent of the run's: thresholds and severities follow it
    Hints hints;

    bool inferred;
    bool edited;    // its text changed since the run
    bool estimated; // `seconds` comes from coverage and threads, as the report has no maximum
    bool shown;     // its parents are shown too
};

typedef enum {
    UNPLACED_RUNTIME,   // the OpenMP or MPI runtime
    UNPLACED_LIBRARY,   // any other code that is not the application's
    UNPLACED_NOT_FOUND, // no such function or file in the tree
    UNPLACED_AMBIGUOUS,
    UNPLACED_NAMELESS, // an outlined region with neither a function's name nor loops
    UNPLACED_NO_LINES, // built without -g
    UNPLACED_CHANGED,  // the source no longer fits the report
    UNPLACED_GONE,     // deleted since --profiled-at
} UnplacedReason;

typedef struct {
    const Row *row;
    UnplacedReason reason;
    const char *detail; // why, and the option that would settle it
    Strings candidates; // "path:line"
    bool shown;
} Unplaced;

// Where a run's CPU time went, in percent. The rest to 100 is not in the report.
typedef struct {
    double placed, openmp, mpi, libraries, unplaced;
} Accounting;

typedef struct {
    const Profile *profile;
    Tree *tree;
    Sites ranked; // the hotspots, in rank order
    Sites sites;  // all sites: each hotspot in rank order, followed by its loops, parents first
    ARRAY(Unplaced) unplaced; // in the report's order
    Accounting *accounting;   // one for each run
    size_t run;               // the run that totals speak of: --run, else the largest or slowest
    bool run_chosen;          // by --run
    Hints hints;              // findings about the whole run, largest gain first
} Hotspots;

// Places every row. NULL on failure, which includes that no application row could be placed.
Hotspots *hotspots_locate(Context *context, const Options *options, const Profile *profile,
                          Tree *tree);
// Numbers the sites in that order. SORT_GAIN needs the hints.
void hotspots_rank(Context *context, Hotspots *hotspots, SortOrder order);
// Marks what --min-percent, --top and --all show.
void hotspots_select(const Options *options, Hotspots *hotspots);
// Hides all but the first `top` of the shown hotspots; 0 keeps all.
void hotspots_keep_top(Hotspots *hotspots, size_t top);
// Puts the site at a construct: sets its file, ranges and function.
void site_move(Arena *arena, Site *site, const Construct *construct);
// Takes a site and its loops out, and lists their rows as unplaced. Rank again afterwards.
void site_remove(Context *context, Hotspots *hotspots, Site *site, UnplacedReason reason,
                 const char *detail);

const Site *site_hotspot(const Site *site);
// The largest gain among the hints of the site and its loops, or NAN.
double site_gain(const Site *site);
// "parallel region in relax", "function main", "inner loop".
const char *site_title(Arena *arena, const Site *site);
const char *site_kind_name(SiteKind kind);
// "runtime", "library", "not-found", "ambiguous", "nameless", "no-lines", "changed", "gone".
const char *unplaced_reason_name(UnplacedReason reason);

// The slowest thread's seconds, estimated from coverage and threads where the report has none.
double figures_seconds(const Figures *figures, const Run *run);
// Those seconds in percent of the run's; the coverage where the report has no times at all.
double figures_share(const Figures *figures, const Run *run);
// The mean over the threads that ran it: measured, or else an upper bound from the coverage.
double figures_mean(const Figures *figures, const Run *run);
// Of a scalability series only the largest run stands for its report; of any other report, each.
bool run_is_representative(const Profile *profile, size_t run);
// The compiler and flags that the site's code was built with, or NULL.
const char *site_compiler_options(const Site *site);
