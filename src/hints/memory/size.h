#pragma once

#include "work.h"

// Whether the loop is hot enough, and likely goes through enough data, to wait for memory.
bool seems_long(const Subject *subject, const Work *work);
// Of all its streams, if each is as large as the largest that a recording shows. Else 0.
double measured_bytes(const Subject *subject, const Work *work);
