// What orders a loop's iterations, beyond the one cause that its facts state. Advice reads these.
#pragma once

#include "ovannotate/loops/facts.h"

// The weightiest dependence between iterations of the facts' own loop, or NULL.
const Dependence *carried_dependence(const NestFacts *facts);
// Whether a later iteration of the facts' own loop may read what an earlier one stored in that same
// array.
bool flows_through_array(const Dependence *dependence);
// Whether it is proved that an iteration reads an element which an earlier one stored.
bool has_certain_recurrence(const NestFacts *facts);
// The store that fills an array which seems to be each iteration's scratch space, or NULL. That
// the store covers all that is read is not proved.
const Reference *likely_scratch(const NestFacts *facts);
// Whether it is in a called function, and goes to an unknown place or to that function's own data.
bool is_lost_in_call(const Reference *reference);
