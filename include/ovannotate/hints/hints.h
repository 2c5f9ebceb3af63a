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

// False when an input that the options name, such as --remarks, cannot be read.
bool hints_add(Context *context, const HintOptions *options, Loops *loops, Hotspots *hotspots);

// Sets `hotspots->comparisons`. With hints, which hints_add() must have added, it also shows those
// that only another run has.
void hints_compare_runs(Context *context, const HintOptions *options, bool with_hints,
                        Hotspots *hotspots);
// --diff: adds hints on what the change does to the shown sites, and marks those that it addresses.
void hints_judge_change(Context *context, const HintOptions *options, Diff *diff,
                        Hotspots *hotspots);

// The first hint on what is shown that trips --fail-on, or NULL. `*site` becomes the site that has
// it, or NULL for a whole-run finding.
const Hint *hints_tripped_gate(const HintOptions *options, const Hotspots *hotspots,
                               const Site **site);
