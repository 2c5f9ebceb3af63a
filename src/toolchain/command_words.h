// The flags that a build's command really gives the compiler.
#pragma once

#include "ovannotate/base/array.h"

// `folder` is where the command ran. Sets `*is_lost` when a file of flags could not be read.
Strings command_unwrap(Arena *arena, const char *folder, const Strings *words, bool *is_lost);
