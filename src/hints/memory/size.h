#pragma once

#include "work.h"

// Whether the loop is hot enough, and likely goes through enough data, to wait for memory.
bool seems_long(const Subject *subject, const Work *work);
