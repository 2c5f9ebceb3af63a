// The tables of an HTML page, as plain cells.
#pragma once

#include "reading.h"

typedef struct {
    const char *text;    // trimmed, on one line
    const char *items;   // a list's items or the tooltip's lines, each ending in '\n'; or NULL
    const char *object;  // MAQAO's "MODULE_ID", or NULL
    unsigned column;     // where it starts, counting the cells that span several
    long tooltip_number; // negative when it has none
} HtmlCell;

typedef struct {
    const char *id; // NULL when it has none
    unsigned line;
    HtmlCell *cells;
    size_t count;
} HtmlRow;

typedef struct {
    const char *id;      // NULL when it has none
    const char *heading; // the last one before the table
    ARRAY(HtmlRow) rows;
} HtmlTable;

typedef ARRAY(HtmlTable *) HtmlTables;

// The tables live in the reading's scratch arena.
bool html_read_tables(Reading *reading, const Bytes *page, HtmlTables *tables);
// Replaces the contents of `texts` with the row's.
void html_row_texts(Arena *arena, const HtmlRow *row, Strings *texts);
// NULL when no cell starts there.
const HtmlCell *html_cell_at(const HtmlRow *row, unsigned column);
