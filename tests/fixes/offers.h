// Asks for every kind of fix, whatever the rules would advise, and applies what is offered.
#pragma once

#include "../loops/analysed.h"

// A hint for each remedy, with its fix or none.
Hints offers_for(const Analysed *analysed, const Remedy *remedies, size_t count);
// The text of a function after fixes that do not conflict.
const char *function_after(const Construct *function, const Fixes *fixes);
