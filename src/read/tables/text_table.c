// Reads MAQAO's "Functions and Loops" table from text that was copied or converted from its page:
//
//     Name                           | Module | Coverage run_0 (%) | Nb Threads run_0
//     ►relax._omp_fn.0+              | exec   | 60.00              | 8
//     ○Loop 1 - relax.c:5-6 - exec   |        | 50.00              | 8
//
// This file finds the header and the separator (a tab, bar, semicolon or comma), and lines each
// row's cells up with the columns. columns.c interprets the header, and rows.c each row.
#include "cells.h"
#include "readers.h"
#include "rows.h"

#include <math.h>
#include <string.h>
#include <strings.h>

typedef struct {
    RowReader rows;
    CellScanner scanner;
    Strings header;
    size_t name_column;
    bool loses_empty_cells;
    Strings aligned;
    ARRAY(unsigned) stray_lines; // text that is no row, since the last row
} TextTable;

// Leaves the scanner on the header row, with the separator that splits it.
static bool find_header(CellScanner *scanner, const char *text)
{
    const char *word = strcasestr(text, "name");
    for (unsigned number = 1; word; number++) {
        const char *end = cells_next_line(text + strcspn(text, "\r\n"));
        for (const char *separator = "\t|;,"; word < end && *separator; separator++) {
            if (!memchr(text, *separator, (size_t)(end - text)))
                continue;
            scanner->next = text;
            scanner->next_line = number;
            scanner->separator = *separator;
            if (cells_next(scanner) && columns_are_header(&scanner->cells))
                return true;
        }
        if (word < end)
            word = strcasestr(end, "name");
        text = end;
    }
    return false;
}

// Says what the text is, as far as that can be told. Returns false.
static bool fail_without_header(Reading *reading, const char *text)
{
    if (!text[strspn(text, " \t\r\n")])
        return READING_FAIL(reading, 0, "the report is empty");
    if (strcasestr(text, "Loop id") && strcasestr(text, "Source Location"))
        return READING_FAIL(reading, 0,
                            "this is MAQAO's \"Loops\" table; give its \"Functions and Loops\" "
                            "table, or the experiment folder");
    return READING_FAIL(reading, 0,
                        "not a MAQAO \"Functions and Loops\" table: no header row has \"Name\" and "
                        "a column such as \"Coverage\", between tabs, bars, commas or semicolons");
}

// Reads the header row, and the row of run names that follows it in a comparison.
static bool read_header(TextTable *table)
{
    Reading *reading = table->rows.reading;
    unsigned line = table->scanner.line;
    table->header = cells_copy(reading->scratch, &table->scanner.cells);
    CellScanner ahead = table->scanner;
    bool compares =
        cells_next(&ahead) && columns_are_runs(reading->scratch, &table->header, &ahead.cells);
    if (compares)
        table->scanner = ahead;
    Columns *columns = &table->rows.columns;
    if (!columns_read(reading, line, &table->header, compares ? &ahead.cells : NULL, columns))
        return false;
    while (columns->list.items[table->name_column].kind != COLUMN_NAME)
        table->name_column++;
    return true;
}

// Reads the lines above the table that have "Run NAME" and then that run's settings.
static void read_run_settings(const TextTable *table, const char *text, unsigned header_line)
{
    Reading *reading = table->rows.reading;
    CellScanner scanner = cells_start(reading->scratch, text, table->scanner.separator);
    while (cells_next(&scanner) && scanner.line < header_line)
        if (scanner.cells.count > 1)
            reading_describe_run(reading, scanner.cells.items[0], scanner.cells.items[1]);
}

// Whether a Markdown converter dropped the table's empty cells. A loop's Module cell is always
// empty, so they were kept if any loop's row has one.
static bool loses_empty_cells(const TextTable *table)
{
    if (table->scanner.separator != '|')
        return false;
    for (CellScanner ahead = table->scanner; cells_next(&ahead);)
        if (label_is_loop(cell_at(&ahead.cells, table->name_column)) &&
            strings_contain(&ahead.cells, ""))
            return false;
    return true;
}

static bool is_scalability(ColumnKind kind)
{
    return kind == COLUMN_EFFICIENCY || kind == COLUMN_POTENTIAL_SPEEDUP;
}

// The cells that MAQAO may have left empty in a row.
typedef struct {
    bool is_loop; // it has no module, categories or options
    bool options, scalability, gflops;
} Gaps;

// Whether, under that guess, the column was empty, so that `cell` belongs to a later one.
static bool is_gap(ColumnKind kind, const char *cell, const Gaps *gaps)
{
    if (kind == COLUMN_CATEGORIES)
        return gaps->is_loop || !(strstr(cell, "(%):") || strcasecmp(cell, "NA") == 0);
    return (kind == COLUMN_MODULE && gaps->is_loop) ||
           (kind == COLUMN_OPTIONS && (gaps->is_loop || gaps->options)) ||
           (kind == COLUMN_GFLOPS && gaps->gflops) || (is_scalability(kind) && gaps->scalability);
}

static bool holds_words(ColumnKind kind)
{
    return kind != COLUMN_OTHER && !column_is_numeric(kind);
}

// Tries one guess at which cells were dropped: deals the cells out to the other columns, into
// `table->aligned`. False if cells run out or are left over, or a number lands in a column of
// words.
static bool align_with_gaps(TextTable *table, const Strings *cells, const Gaps *gaps)
{
    size_t next = 0, last_gaps = 0;
    table->aligned.count = 0;
    ARRAY_EACH (column, &table->rows.columns.list) {
        const char *cell = cell_at(cells, next);
        bool taken = !is_gap(column->kind, cell, gaps);
        if (taken && (!*cell || (holds_words(column->kind) && !isnan(cell_value(cell)))))
            return false;
        ARRAY_PUSH(table->rows.reading->scratch, &table->aligned, taken ? cell : "");
        next += taken;
        last_gaps = taken ? 0 : last_gaps + is_scalability(column->kind);
    }
    // Cells may be left over where only some runs have an efficiency and a speed-up. Which runs
    // they belong to cannot be told, so they are dropped.
    size_t left = cells->count - next;
    return !left || (!gaps->gflops && left < last_gaps && left % 2 == 0);
}

// Some Markdown converters drop empty cells, which moves the values after them to the left. This
// puts them back, into `table->aligned`: under "Name | Module | Coverage", the row "Loop 1 ... |
// 50" becomes "Loop 1 ... | | 50". False if no guess fits.
static bool restore_empty_cells(TextTable *table, const Strings *cells)
{
    static const Gaps likeliest_first[] = {
        {0},
        {.options = true},
        {.scalability = true},
        {.options = true, .scalability = true},
        {.scalability = true, .gflops = true},
        {.options = true, .scalability = true, .gflops = true},
    };
    bool is_loop = false;
    ARRAY_EACH (cell, cells)
        is_loop |= label_is_loop(*cell);
    for (size_t i = 0; i < COUNT_OF(likeliest_first); i++) {
        Gaps gaps = likeliest_first[i];
        gaps.is_loop = is_loop;
        if (align_with_gaps(table, cells, &gaps))
            return true;
    }
    return false;
}

// Whether the row stops before a figure that MAQAO always prints, or has one in a column of words.
static bool is_misaligned(const TextTable *table, const Strings *cells)
{
    for (size_t i = 0; i < table->rows.columns.list.count; i++) {
        ColumnKind kind = table->rows.columns.list.items[i].kind;
        if (i < cells->count ? holds_words(kind) && !isnan(cell_value(cells->items[i]))
                             : column_is_numeric(kind) && kind < COLUMN_GFLOPS)
            return true;
    }
    return false;
}

static bool looks_like_row(const Strings *cells)
{
    const char *first = cells->items[0];
    if (starts_with(first, "○") || starts_with(first, "►") || label_is_loop(first))
        return true;
    ARRAY_EACH (cell, cells)
        if (cells->count > 1 && **cell && cell_is_figure(*cell))
            return true;
    return false;
}

// Hands the scanner's current row to rows.c, with any dropped cells put back, or warns that it is
// left out.
static void read_row(TextTable *table)
{
    RowReader *rows = &table->rows;
    const Strings *cells = &table->scanner.cells;
    unsigned line = table->scanner.line;
    if (!looks_like_row(cells)) {
        if (columns_are_header(cells))
            READING_FAIL(rows->reading, line,
                         "a second table starts here; give each report as its own file");
        ARRAY_PUSH(rows->reading->scratch, &table->stray_lines, line);
        return;
    }
    // Text after the last row is the rest of the page, and is ignored. Text between two rows may be
    // a damaged row, and gets a warning.
    ARRAY_EACH (stray, &table->stray_lines)
        reading_skip(rows->reading, *stray, "it has no figures");
    table->stray_lines.count = 0;

    const char *label = cell_at(cells, table->name_column);
    bool has_gap = strings_contain(cells, "");
    if (cells->count > rows->columns.list.count)
        rows_skip(rows, line, label,
                  table->scanner.separator == ','
                      ? "it has more cells than the header; a cell with a comma needs quotes"
                      : "it has more cells than the header");
    else if (!is_misaligned(table, cells) && (!table->loses_empty_cells || has_gap))
        rows_read(rows, line, cells);
    else if (!has_gap && restore_empty_cells(table, cells))
        rows_read(rows, line, &table->aligned);
    else
        rows_skip(rows, line, label, "it lacks cells, and there is no telling which");
}

static void warn_of_hidden_columns(Reading *reading, const bool *has)
{
    bool has_wall = has[COLUMN_WALL] || has[COLUMN_TIME];
    const char *loss = NULL;
    if (!has_wall && !has[COLUMN_MAX])
        loss = "no times, so hotspots are ranked by CPU time, which underrates serial code";
    else if (!has_wall && !has[COLUMN_COVERAGE])
        loss = "no coverage, so shares of CPU time are rough estimates";
    if (loss)
        context_warn(reading->context, reading->file, 0,
                     "the table has %s; copy it with all columns shown", loss);
}

// The lines after the header that have several cells and a digit.
static size_t count_rows(const CellScanner *scanner)
{
    size_t count = 0;
    for (const char *line = scanner->next; *line;) {
        size_t length = strcspn(line, "\r\n");
        count +=
            memchr(line, scanner->separator, length) && strcspn(line, "0123456789\r\n") < length;
        line = cells_next_line(line + length);
    }
    return count;
}

bool read_text_table(Reading *reading, const char *text)
{
    TextTable table = {rows_start(reading), cells_start(reading->scratch, text, '\t')};
    table.rows.numbers_lines = true;
    if (!find_header(&table.scanner, text))
        return fail_without_header(reading, text);
    unsigned header_line = table.scanner.line;
    if (!read_header(&table) || !reading_has_room(reading, count_rows(&table.scanner)))
        return false;
    read_run_settings(&table, text, header_line);
    table.rows.decimal_mark = cells_decimal_mark(table.scanner);
    table.loses_empty_cells = loses_empty_cells(&table);
    while (!reading_failed(reading) && cells_next(&table.scanner))
        read_row(&table);
    if (reading_failed(reading) || !rows_check_order(&table.rows))
        return false;
    if (reading_rows(reading).count)
        warn_of_hidden_columns(reading, table.rows.columns.has);
    rows_nest_by_markers(&table.rows);
    rows_finish(&table.rows);
    return true;
}
