#pragma once

#include "fuzz.h"

// Outlines and searches the bytes under each of the names, which end in NULL.
void outline_input(const char *const *names, const uint8_t *data, size_t size);
