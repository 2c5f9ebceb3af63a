// Parses the text of MAQAO's Name and Categories cells. The name
//
//     ►Loop 561 - ams.c:3664-3682 - exec [...]+
//
// has a marker (► for a row with children, ▼ if they are shown, ○ for a leaf), the loop's id, its
// file and lines, its module, "[...]" if those lines cover several separate ranges, and the page's
// button.
#include "labels.h"

#include "ovannotate/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_DIGITS = 9 };

static size_t marker_length(const char *label, Marker *marker)
{
    static const struct {
        const char *sign;
        Marker marker;
    } signs[] = {
        {"○", MARKER_LEAF}, {"►", MARKER_BRANCH}, {"▶", MARKER_BRANCH}, {"▼", MARKER_OPEN_BRANCH}};
    *marker = MARKER_NONE;
    // A spreadsheet that saves in a code page writes a question mark for each of them.
    if (*label == '?' && label[1] && label[1] != '?')
        return 1 + strspn(label + 1, " ");
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (starts_with(label, signs[i].sign)) {
            *marker = signs[i].marker;
            return strlen(signs[i].sign) + strspn(label + strlen(signs[i].sign), " ");
        }
    }
    return 0;
}

char *label_strip_marker(char *label, Marker *marker)
{
    label += marker_length(label, marker);
    size_t length = strlen(label);
    bool is_branch = *marker == MARKER_BRANCH || *marker == MARKER_OPEN_BRANCH;
    length -=
        (*marker != MARKER_LEAF && ends_with(label, "+")) || (is_branch && ends_with(label, "-"));
    while (length && label[length - 1] == ' ')
        length--;
    label[length] = '\0';
    return label;
}

bool label_is_loop(const char *label)
{
    Marker marker;
    label += marker_length(label, &marker);
    return strncasecmp(label, "Loop ", 5) == 0 && isdigit((unsigned char)label[5]);
}

// Takes a number off the end of the first `length` bytes.
static bool take_last_number(const char *text, size_t *length, unsigned *number)
{
    size_t start = *length;
    while (start && isdigit((unsigned char)text[start - 1]))
        start--;
    if (start == *length || *length - start > MOST_DIGITS)
        return false;
    *number = 0;
    for (size_t i = start; i < *length; i++)
        *number = 10 * *number + (unsigned)(text[i] - '0');
    *length = start;
    return true;
}

size_t label_parse_range(const char *text, size_t length, unsigned *first, unsigned *last)
{
    if (!take_last_number(text, &length, last))
        return 0;
    *first = *last;
    if (length && text[length - 1] == '-') {
        length--;
        if (!take_last_number(text, &length, first))
            return 0;
    }
    while (length && text[length - 1] == ' ')
        length--;
    return length && text[length - 1] == ':' ? length - 1 : 0;
}

bool label_parse_loop(const char *label, LoopLabel *loop)
{
    *loop = (LoopLabel){.scattered = ends_with(label, "[...]")};
    const char *end = loop->scattered ? strrchr(label, '[') : label + strlen(label);
    while (end > label && end[-1] == ' ')
        end--;
    char *place;
    loop->id = strtol(label + strlen("Loop "), &place, 10);
    if (place - label > (long)strlen("Loop ") + MOST_DIGITS || !starts_with(place, " - "))
        return false;
    place += strlen(" - ");
    // A loop without lines may still have their form.
    place += starts_with(place, ":0-0 - ") ? strlen(":0-0") : 0;
    // Both the file and the module may have " - " in their names.
    const char *dash = *place == '-' ? place - 1 : strstr(place, " - ");
    for (; dash && dash + 3 <= end; dash = strstr(dash + 1, " - ")) {
        if (dash > place)
            loop->file_length = label_parse_range(place, (size_t)(dash - place), &loop->first_line,
                                                  &loop->last_line);
        if (dash <= place || loop->file_length) {
            loop->file = place;
            loop->module = dash + 3;
            loop->module_length = (size_t)(end - loop->module);
            return true;
        }
    }
    return false;
}

void label_apply(Reading *reading, const LoopLabel *label, Row *loop)
{
    loop->loop_id = label->id;
    loop->scattered = label->scattered;
    if (!label->file_length)
        return;
    loop->file = path_base_name(reading_keep_bytes(reading, label->file, label->file_length));
    loop->first_line = label->first_line;
    loop->last_line = label->last_line;
}

static Category category_named(const char *name, size_t length)
{
    static const struct {
        const char *name;
        Category category;
    } categories[] = {{"Exe", CATEGORY_EXECUTABLE}, {"Binary", CATEGORY_EXECUTABLE},
                      {"OMP", CATEGORY_OPENMP},     {"OpenMP", CATEGORY_OPENMP},
                      {"MPI", CATEGORY_MPI},        {"Others", CATEGORY_UNKNOWN}};
    for (size_t i = 0; i < COUNT_OF(categories); i++)
        if (strlen(categories[i].name) == length &&
            strncasecmp(categories[i].name, name, length) == 0)
            return categories[i].category;
    return length ? CATEGORY_LIBRARY : CATEGORY_UNKNOWN;
}

Category category_of_shares(const char *shares)
{
    static const char unit[] = " (%):";
    Category category = CATEGORY_UNKNOWN;
    double largest = 0;
    for (const char *end = shares; (end = strstr(end, unit)); end++) {
        const char *name = end;
        while (name > shares && isalpha((unsigned char)name[-1]))
            name--;
        double share = strtod(end + strlen(unit), NULL);
        if (share > largest) {
            largest = share;
            category = category_named(name, (size_t)(end - name));
        }
    }
    return category;
}
