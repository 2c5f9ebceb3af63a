// What the files that compare runs share.
#pragma once

#include "rules.h"

// Whether the two runs' lengths differ by `least_percent` of the shorter, and by more than chance.
bool runs_differ(const Run *a, const Run *b, double least_percent);
// Whether the site takes clearly different times in the two runs. A run that lacks it has 0 s.
bool site_differs(const Review *review, const Site *site, size_t a, size_t b);
// The first run that counts, which the others are compared with.
size_t baseline_run(const Profile *profile);

// Whether one run may do in one of the hotspots the work that the other run does in the other.
bool may_share_work(const Site *one, const Site *other, size_t a, size_t b);
// Whether only one of the runs has the hotspot, and the other's rows without a place may hold it.
bool is_unmatched(const Review *review, const Site *site, size_t a, size_t b);
// Fills in the comparison's `shifts`.
void find_shifts(const Review *review, Comparison *comparison);
// Fills in each comparison's `gone` and `appeared`, and shows the hints that only other runs have.
void compare_hints(Review *review);
