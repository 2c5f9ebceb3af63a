// One reader for each layout. Each fills the reading, or fails in its context.
#pragma once

#include "reading.h"

// The "Functions and Loops" table, copied or converted: tabs, Markdown, commas or semicolons.
bool read_text_table(Reading *reading, const char *text);
