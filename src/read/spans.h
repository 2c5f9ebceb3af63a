// Spans: the ranges of source lines that a row has instructions from, such as "k.c:12-13". A loop's
// label names one file and one range; its spans are more exact, and include what was inlined.
#pragma once

#include "reading.h"

void spans_add(Reading *reading, Row *row, const char *path, unsigned first, unsigned last);
// Adds each "PATH:A-B" of the list.
void spans_read(Reading *reading, Row *row, const char *list, char separator);
// Sets the loop's file, and its range to the lowest and highest line of its spans in that file.
void spans_set_loop_range(Reading *reading, Row *loop, const char *file);
// Whether each of the inner row's spans lies in one of the outer row's.
bool spans_hold(const Row *outer, const Row *inner);
// Names the loops that have no name, corrects a label's file where the spans contradict it, and
// gives a function's spans the full paths that its loops' spans have. The rows must be in the order
// of their tree.
void spans_complete_rows(Reading *reading);
