// The source lines of rows, and what they tell about a loop's label.
#pragma once

#include "reading.h"

void spans_add(Reading *reading, Row *row, const char *path, unsigned first, unsigned last);
// Adds each "PATH:A-B" of the list.
void spans_read(Reading *reading, Row *row, const char *list, char separator);
// Sets the loop's range to the envelope of its spans in the file with that base name.
void spans_label(Reading *reading, Row *loop, const char *file);
// Whether each of the inner row's spans lies in one of the outer row's.
bool spans_hold(const Row *outer, const Row *inner);
// Labels the loops that have no name, mends labels that their spans contradict, and gives a
// function's spans the full paths of its loops'. The rows must be in the order of their tree.
void spans_settle(Reading *reading);
