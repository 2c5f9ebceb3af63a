// --format gitlab: a Code Quality report.
//
//     [{"description": "#1 function f: ...", "check_name": "hotspot", "fingerprint": "49e5...",
//       "severity": "critical", "location": {"path": "k.c", "lines": {"begin": 1}}}]
#include "annotations.h"
#include "ovannotate/output/site_text.h"

bool write_gitlab(const Output *output, Text *text)
{
    static const char *const severities[] = {"info", "minor", "major", "critical"};
    json_object *items = json_object_new_array();
    Annotations annotations = review_annotations(output);
    ARRAY_EACH (annotation, &annotations) {
        const Diagnostic *diagnostic = &annotation->diagnostic;
        json_object *item = json_object_new_object();
        json_set_string(item, "description", diagnostic->message);
        json_set_string(item, "check_name", diagnostic->rule);
        json_set_string(item, "fingerprint", annotation->fingerprint);
        json_set_string(item, "severity", severities[site_heat(diagnostic->site)]);
        json_object *location = json_set_object(item, "location");
        json_set_string(location, "path", annotation->path);
        json_set_integer(json_set_object(location, "lines"), "begin", diagnostic->range.start.line);
        json_object_array_add(items, json_freeze(item));
    }
    json_print(text, items);
    return true;
}
