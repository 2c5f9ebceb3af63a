// MAQAO's HTML pages.
#pragma once

#include "catalog.h"
#include "html.h"

// fcts_and_loops.html, or a comparison's functions.html, with what the pages beside it add.
// `folder` is NULL for a page that came through a pipe.
bool pages_read(Catalog *catalog, const Bytes *page, const char *folder);

// Gives a comparison's functions their source regions.
void comparison_add_regions(Reading *reading, const HtmlTables *functions_page);
// Adds the loops that only one of its functions can hold.
void comparison_add_loops(Reading *reading, const HtmlTables *loops_page);
