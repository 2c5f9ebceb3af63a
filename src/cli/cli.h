// The parts of the terminal front end.
#pragma once

#include "ovannotate/base/context.h"
#include "ovannotate/base/text.h"

// --explain. False when there is no such rule.
bool explain_rule(Context *context, const char *name, Text *text);

// From here until progress_stop(), shows progress on standard error if that is a terminal and the
// run has lasted half a second.
void progress_start(Context *context);
void progress_stop(void);
