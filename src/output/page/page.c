// --format html: the fixed frame of the page, with the JSON between its two halves. The script in
// the frame draws everything from that JSON.
#include "page.h"

#include "formats.h"
#include "frame.h"

#include <string.h>

// Writes each '<' as \u003c, so that no string in the JSON can end the script element.
static void add_script_data(Text *text, const char *json)
{
    for (const char *bracket; (bracket = strchr(json, '<')); json = bracket + 1) {
        text_add_bytes(text, json, (size_t)(bracket - json));
        text_add(text, "\\u003c");
    }
    text_add(text, json);
}

bool write_html(const Output *output, Text *text)
{
    Arena *scratch = arena_create();
    json_object *data = page_data(scratch, output);
    const char *json = json_consume(data, JSON_C_TO_STRING_PLAIN);
    arena_destroy(scratch);
    text_add(text, page_before_data);
    add_script_data(text, json);
    text_add(text, page_after_data);
    json_object_put(data);
    return true;
}
