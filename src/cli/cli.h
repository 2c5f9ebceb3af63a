// The parts of the terminal front end.
#pragma once

#include "ovannotate/base/context.h"
#include "ovannotate/base/text.h"

// --explain. False when there is no such rule.
bool explain_rule(Context *context, const char *name, Text *text);

// On a terminal, a run that takes longer than a glance shows what it is doing on standard error.
void progress_start(Context *context);
void progress_stop(void);
