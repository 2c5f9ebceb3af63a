// The annotations for code review, and the two formats that are little more than a list of them.
#include "review.h"

#include <string.h>

// Below GitHub's 4,096, even if each character takes two UTF-16 units.
enum { LONGEST_MESSAGE = 2000 };

bool review_includes(const Output *output, const Hint *finding)
{
    return !output->options->only_touched || finding_site(finding);
}

Annotations review_annotations(const Output *output)
{
    Arena *arena = output->context->arena;
    const char **sites = site_fingerprints(output);
    Findings findings = findings_standalone(arena, output->hotspots);
    Annotations annotations = {0};
    Table paths = {0}, taken = {0};
    ARRAY_EACH (finding, &findings) {
        const Site *site = finding->site;
        bool whole_run = finding->kind == FINDING_WHOLE_RUN;
        if (whole_run && !review_includes(output, finding->hint))
            continue;
        // Services show only what is on a changed line, and the header is on one.
        if (output->options->only_touched)
            finding->range = range_first_line(site->file, site->header);
        finding->message =
            one_line(arena, finding->message, strlen(finding->message), LONGEST_MESSAGE);
        const char *identity =
            arena_printf(arena, "%s\n%s\n", finding->rule, whole_run ? "" : sites[site->id]);
        ARRAY_PUSH(arena, &annotations,
                   (Annotation){*finding, repository_path(output->context, &paths, site->file),
                                fingerprint_take(arena, &taken, identity), annotations.count});
    }
    return annotations;
}

bool annotation_is_warning(const Annotation *annotation)
{
    return site_heat(annotation->finding.site) >= HEAT_HOT;
}

bool write_gitlab(const Output *output, Text *text)
{
    static const char *const severities[] = {"info", "minor", "major", "critical"};
    json_object *items = json_object_new_array();
    Annotations annotations = review_annotations(output);
    ARRAY_EACH (annotation, &annotations) {
        const Finding *finding = &annotation->finding;
        json_object *item = json_object_new_object();
        json_set_string(item, "description", finding->message);
        json_set_string(item, "check_name", finding->rule);
        json_set_string(item, "fingerprint", annotation->fingerprint);
        json_set_string(item, "severity", severities[site_heat(finding->site)]);
        json_object *location = json_set_object(item, "location");
        json_set_string(location, "path", annotation->path);
        json_set_integer(json_set_object(location, "lines"), "begin", finding->range.start.line);
        json_object_array_add(items, json_freeze(item));
    }
    json_print(text, items);
    return true;
}

static void set_position(json_object *range, const char *key, Position position)
{
    json_object *object = json_set_object(range, key);
    json_set_integer(object, "line", position.line);
    json_set_integer(object, "column", position.column);
}

bool write_rdjson(const Output *output, Text *text)
{
    json_object *root = json_object_new_object();
    json_set_string(json_set_object(root, "source"), "name", "ovannotate");
    json_object *diagnostics = json_set_array(root, "diagnostics");
    Annotations annotations = review_annotations(output);
    ARRAY_EACH (annotation, &annotations) {
        const Finding *finding = &annotation->finding;
        json_object *diagnostic = json_object_new_object();
        json_set_string(diagnostic, "message", finding->message);
        json_object *location = json_set_object(diagnostic, "location");
        json_set_string(location, "path", annotation->path);
        json_object *range = json_set_object(location, "range");
        set_position(range, "start", finding->range.start);
        set_position(range, "end", finding->range.end);
        json_set_string(diagnostic, "severity",
                        annotation_is_warning(annotation) ? "WARNING" : "INFO");
        json_set_string(json_set_object(diagnostic, "code"), "value", finding->rule);
        json_object_array_add(diagnostics, json_freeze(diagnostic));
    }
    json_print(text, root);
    return true;
}
