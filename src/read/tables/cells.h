// Splits text into rows of cells, and reads the numbers in them.
#pragma once

#include "ovannotate/base/files.h"
#include "ovannotate/base/text.h"

// A copy of a scanner resumes from the same place, but overwrites the original's cells.
typedef struct {
    const char *next;
    char separator; // '|' means Markdown
    unsigned line, next_line;
    Strings cells; // of the current row, trimmed; valid until the next one
    Text buffer;
} CellScanner;

CellScanner cells_start(Arena *arena, const char *text, char separator);
// Moves to the next row that has any text. False at the end.
bool cells_next(CellScanner *scanner);
// The start of the next line, from the end of this one.
const char *cells_next_line(const char *line_end);
Strings cells_copy(Arena *arena, const Strings *cells);
// The decimal mark of the rows that the scanner has yet to read, or 0 when none proves it.
char cells_decimal_mark(CellScanner scanner);
// "" past the row's end.
const char *cell_at(const Strings *cells, size_t index);
// Makes spaces and punctuation plain and drops the spaces at both ends, in place.
char *cell_trim(char *cell);
// The length of the character reference at `at`, such as "&lt;", or 0.
size_t cell_entity(const char *at, char *character);

typedef enum {
    NUMBER_VALID,
    NUMBER_ABSENT,    // empty, or "NA"
    NUMBER_AMBIGUOUS, // "1,234" where the decimal mark is unknown
    NUMBER_INVALID,
} NumberStatus;

// `decimal_mark` is the table's '.' or ',', or 0. The value is NAN unless it is valid.
NumberStatus cell_number(const char *cell, char decimal_mark, double *value);
// Whether the cell is a number, or stands for a missing one.
bool cell_is_figure(const char *cell);
// Why the number cannot be a time, a count or a percentage: "is negative". NULL when it can.
const char *cell_fault(NumberStatus status, double value, bool is_percent);
// A sentence such as: "-3" under "Coverage" is negative.
const char *cell_fault_text(Arena *arena, const char *cell, const char *header, const char *fault);
// For MAQAO's own files. NAN unless it is a number.
double cell_value(const char *cell);
