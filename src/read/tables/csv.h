// MAQAO's CSV files: one header line, and columns that are known by name.
#pragma once

#include "cells.h"

typedef struct {
    CellScanner scanner;
    Strings header;
    char decimal_mark;
} Csv;

enum { CSV_NO_COLUMN = 1 << 30 };

// Reads the header. The separator is MAQAO's semicolon, unless a spreadsheet has changed it.
Csv csv_start(Arena *arena, const char *text);
bool csv_next(Csv *csv);
size_t csv_column(const Csv *csv, const char *name);
// "" and NAN for a column that the row lacks.
const char *csv_text(const Csv *csv, size_t column);
double csv_number(const Csv *csv, size_t column);
// -1 unless it is a whole number that can be an id.
long csv_id(const Csv *csv, size_t column);
