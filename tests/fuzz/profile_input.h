// What the targets for reports share.
#pragma once

#include "fuzz.h"

// Writes a file below a temporary folder, which is removed at exit.
void input_write(const char *name, const uint8_t *data, size_t size);
// Valid until the next call of any of these.
const char *input_path(const char *name);
void input_remove(const char *name);
// Aborts unless reading that path below the folder gives a sound profile, or a cause.
void input_check(const char *name);
