// Reads a CSV file one row at a time, with its columns looked up by name:
//
//     loop_id;module;function_name;time_p;
//     2;app;relax;60.00;
#include "csv.h"

#include <math.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

Csv csv_start(Arena *arena, const char *text)
{
    const char *first = text + strspn(text, " \r\n");
    char separator = first[strcspn(first, ";,\t\r\n")];
    Csv csv = {cells_start(arena, text, separator == ',' || separator == '\t' ? separator : ';')};
    if (cells_next(&csv.scanner))
        csv.header = cells_copy(arena, &csv.scanner.cells);
    csv.decimal_mark = cells_decimal_mark(csv.scanner);
    return csv;
}

bool csv_next(Csv *csv)
{
    return cells_next(&csv->scanner);
}

size_t csv_column(const Csv *csv, const char *name)
{
    for (size_t i = 0; i < csv->header.count; i++)
        if (strcasecmp(csv->header.items[i], name) == 0)
            return i;
    return CSV_NO_COLUMN;
}

const char *csv_text(const Csv *csv, size_t column)
{
    return cell_at(&csv->scanner.cells, column);
}

double csv_number(const Csv *csv, size_t column)
{
    double value;
    cell_number(csv_text(csv, column), csv->decimal_mark, &value);
    return value;
}

long csv_id(const Csv *csv, size_t column)
{
    double value = csv_number(csv, column);
    return value >= 0 && value <= INT32_MAX && value == floor(value) ? (long)value : -1;
}
