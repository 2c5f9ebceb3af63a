// The rules that read the profile's figures. Each is a unit of its own, listed in rules.c.
#pragma once

#include "ovannotate/hints/hints.h"

// Below this share of the run, a finding is not worth a reader's time, or is sampling noise.
#define LEAST_SHARE 0.01

// What a run's rows say about its threads.
typedef struct {
    double team;      // the most threads that ran one row of the application or its runtime
    double processes; // NAN when nothing tells
} Threading;

typedef struct {
    Arena *arena;
    const HintOptions *options;
    Hotspots *hotspots;
    Threading *threading; // one for each run
} Review;

typedef struct {
    Rule rule;
    void (*check)(Review *review);
} ProfileRule;

extern const ProfileRule imbalance_rule, serial_rule, runtime_wait_rule, scaling_rule,
    run_difference_rule;

// threading.c
Threading *threading_by_run(Arena *arena, const Profile *profile);
bool runs_serially(const Review *review, const Figures *figures, size_t run);
// "; only thread 7 of process 3 is that slow", or "" without per-thread times.
const char *slow_threads_text(Arena *arena, const Figures *figures, bool *between_processes);

// The seconds that the site's imbalance, or its running on few threads, costs the run; else 0.
double imbalance_loss(const Review *review, const Site *site, size_t run);
double serial_loss(const Review *review, const Site *site, size_t run);

// worksharing.c: what to try about imbalance, given how the source divides the work.
const char *balancing_advice(Arena *arena, const Site *site);

// Adds a finding that speaks for each of its sites' last hints, and gains what they all would.
void add_shared_finding(Review *review, Hint finding);
const Run *run_at(const Review *review, size_t run);
