#pragma once

#include "work.h"

// Whether the loop is hot enough, and likely goes through enough data, to wait for memory.
bool seems_long(const Subject *subject, const Work *work);
// What a recording shows that a thread goes through in the nest, at least, before it repeats.
double swept_bytes(const Subject *subject, const Work *work);
// A thread's part of all the streams, if each is as large as the largest that a recording shows.
double measured_bytes(const Subject *subject, const Work *work);
