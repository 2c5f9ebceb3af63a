// The parts of the screen that give one row to each thing, and what they share.
#pragma once

#include "screen.h"

// Ends a row with words that start at `column`, one space after what it has, and wraps them there.
void screen_last_cell(Screen *screen, size_t column, const char *words);
// The file's path: one that opens from the current folder, or the part below a long --src.
const char *screen_path(const Screen *screen, const SourceFile *file);
// Says where the paths start, if screen_path() shortens them.
void screen_path_note(Screen *screen);

// The largest rows of libraries, MPI and the kernel, with the lines that call them.
void add_libraries(Screen *screen);
// If the first few of the hotspots have nothing of their own to say, gives each of them one row.
// Returns how many it took.
size_t add_in_brief(Screen *screen, Site *const *sites, size_t count);
