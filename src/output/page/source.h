// The highlighted source that the page needs, and no more.
#pragma once

#include "ovannotate/base/json.h"
#include "ovannotate/base/table.h"
#include "ovannotate/model/hotspots.h"

// All zeroes is empty.
typedef struct {
    ARRAY(struct PageSource *) files;
    Table by_file;
} PageSources;

// Asks for the site's lines, and returns the index of its file.
size_t page_sources_add(Arena *arena, PageSources *sources, const Site *site);
// Asks for one more line, if the page has a site in that file.
void page_sources_add_line(PageSources *sources, const SourceFile *file, unsigned line);
// For each file, its lines by number. A line is a list of pieces, and a piece is a letter for its
// style followed by its text.
json_object *page_sources_json(Arena *arena, const PageSources *sources);
