#pragma once

#include "work.h"

// The hot loop of the same function, just before or after this one, that shares most streams, or
// NULL. Those streams go into `shared`, which starts empty.
const HotLoop *find_partner(const Subject *subject, const Work *work, References *shared);
