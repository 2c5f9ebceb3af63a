// The hints stage: rules look at the shown sites, and stay silent when unsure.
#pragma once

#include "ovannotate/loops/loops.h"
#include "ovannotate/revision/diff.h"

typedef struct {
    Strings disabled_rules;
    // The files and folders of --remarks.
    Strings remarks;
    Strings fail_on;
    double difference_percent; // --fail-on run-difference=PERCENT; 0: any
} HintOptions;

// What --explain, the docs and SARIF say about a rule.
typedef struct {
    const char *name;
    const char *summary;     // one sentence
    const char *description; // the evidence that it takes, and what to try
    const char *before, *after;
} Rule;

size_t rule_count(void);
const Rule *rule_at(size_t index);
// NULL when there is none of that name.
const Rule *rule_find(const char *name);

typedef struct {
    const char *rule, *before, *after;
} FortranExample;
// NULL for a rule that is not about a loop's source, or whose own example is in Fortran.
const FortranExample *rule_fortran_example(const Rule *rule);

// MAQAO's analysis of the site's hottest binary loop, or what perf's samples show; or NULL.
const Vectorization *measured_vectorization(const Hotspots *hotspots, const Site *site);

// False when an input that the options name, such as --remarks, cannot be read.
bool hints_add(Context *context, const HintOptions *options, Loops *loops, Hotspots *hotspots);

// Sets `hotspots->comparisons`. It comes after hints_add(), and also shows the hints that only
// another run has. Without hints, `loops` is NULL.
void hints_compare_runs(Context *context, const HintOptions *options, Loops *loops,
                        Hotspots *hotspots);
// --diff: adds hints on what the change does to the shown sites, and marks those that it addresses.
void hints_judge_change(Context *context, const HintOptions *options, Toolchain *toolchain,
                        Diff *diff, Hotspots *hotspots);

// The first hint on what is shown that trips --fail-on, or NULL. `*site` becomes the site that has
// it, or NULL for a whole-run finding.
const Hint *hints_tripped_gate(const HintOptions *options, const Hotspots *hotspots,
                               const Site **site);
