// --format sarif: SARIF 2.1.0, with the fields that GitHub's code scanning requires beyond the
// schema's. It lists every rule, and a result for each annotation:
//
//     {"ruleId": "hotspot", "level": "warning", "locations": [...],
//      "message": {"text": "#1 function f: ..."}, "partialFingerprints": {...}}
#include "annotations.h"
#include "fingerprints.h"
#include "ovannotate/hints/hints.h"
#include "ovannotate/output/escape.h"
#include "ovannotate/output/positions.h"
#include "text/fix_text.h"

#include <string.h>

// GitHub accepts 25,000 results, but keeps 5,000 and does not choose them by time.
enum { MOST_RESULTS = 5000, LONGEST_DESCRIPTION = 1000, MOST_RELATED = 10 };

static const Rule place_rules[] = {
    {"hotspot", "A function or OpenMP region that takes much of the run's time.",
     "The profile's rows were placed at this function or OpenMP region. Its time is that of the "
     "slowest thread, with the loops inside. A change here changes how long the run takes."},
    {"hot-loop", "A loop that takes much of the run's time.",
     "The profile's binary loops were placed at this source loop. Its time is that of the slowest "
     "thread, with the loops inside. A change here changes how long the run takes."},
};

static void set_text(json_object *object, const char *key, const char *text)
{
    json_set_string(json_set_object(object, key), "text", text);
}

// SARIF reads braces as placeholders and [text](target) as a link, so both are broken up.
static const char *escaped(Arena *arena, const char *words)
{
    Text text = {.arena = arena};
    for (const char *at = words; *at; at++) {
        text_add_bytes(&text, at, 1);
        if (*at == '{' || *at == '}')
            text_add_bytes(&text, at, 1);
        if (starts_with(at, "]("))
            text_add(&text, " ");
    }
    return text_string(&text);
}

static void add_rule(Arena *arena, json_object *rules, const Rule *rule)
{
    json_object *object = json_object_new_object();
    json_set_string(object, "id", rule->name);
    set_text(object, "shortDescription", rule->summary);
    set_text(object, "fullDescription",
             one_line(arena, rule->description, strlen(rule->description), LONGEST_DESCRIPTION));
    set_text(object, "help",
             rule->before ? arena_printf(arena, "%s\n\nBefore:\n%s\n\nAfter:\n%s",
                                         rule->description, rule->before, rule->after)
                          : rule->description);
    json_object_array_add(json_set_array(json_set_object(object, "properties"), "tags"),
                          json_string("performance"));
    json_object_array_add(rules, json_freeze(object));
}

static void add_tool(Arena *arena, json_object *run)
{
    json_object *driver = json_set_object(json_set_object(run, "tool"), "driver");
    json_set_string(driver, "name", "ovannotate");
    json_set_string(driver, "semanticVersion", OVANNOTATE_VERSION);
    json_object *rules = json_set_array(driver, "rules");
    for (size_t i = 0; i < COUNT_OF(place_rules); i++)
        add_rule(arena, rules, &place_rules[i]);
    for (size_t i = 0; i < rule_count(); i++)
        add_rule(arena, rules, rule_at(i));
}

static void set_artifact(Arena *arena, json_object *object, const char *path)
{
    json_set_string(json_set_object(object, "artifactLocation"), "uri", path_to_uri(arena, path));
}

static void set_region(json_object *object, const char *key, const SourceFile *file, Range range)
{
    json_object *region = json_set_object(object, key);
    json_set_integer(region, "startLine", range.start.line);
    json_set_integer(region, "startColumn", position_column(file, range.start, UNIT_UTF16));
    json_set_integer(region, "endLine", range.end.line);
    json_set_integer(region, "endColumn", position_column(file, range.end, UNIT_UTF16));
}

static void add_location(Arena *arena, json_object *location, const char *path,
                         const SourceFile *file, Range range)
{
    json_object *physical = json_set_object(location, "physicalLocation");
    set_artifact(arena, physical, path);
    set_region(physical, "region", file, range);
}

static void add_fix(Arena *arena, json_object *result, const char *path, const Fix *fix)
{
    json_object *object = json_push_object(json_set_array(result, "fixes"));
    set_text(object, "description", escaped(arena, fix_words(arena, fix)));
    json_object *change = json_push_object(json_set_array(object, "artifactChanges"));
    set_artifact(arena, change, path);
    json_object *replacements = json_set_array(change, "replacements");
    ARRAY_EACH (edit, &fix->edits) {
        json_object *replacement = json_push_object(replacements);
        set_region(replacement, "deletedRegion", fix->file, edit->range);
        set_text(replacement, "insertedContent", edit->text);
    }
}

// The annotation's range, with the whole site as its context if it lies inside the site.
static void add_primary_location(Arena *arena, json_object *result, const Annotation *annotation)
{
    const Site *site = annotation->diagnostic.site;
    Range range = annotation->diagnostic.range;
    json_object *location = json_push_object(json_set_array(result, "locations"));
    add_location(arena, location, annotation->path, site->file, range);
    if (site->range.start.line <= range.start.line && range.end.line <= site->range.end.line) {
        json_object *whole =
            json_set_object(json_object_object_get(location, "physicalLocation"), "contextRegion");
        json_set_integer(whole, "startLine", site->range.start.line);
        json_set_integer(whole, "endLine", site->range.end.line);
    }
}

// Lists a finding's sites as related locations. Returns links to them for the message, without
// which GitHub does not show them.
static const char *add_related(const Output *output, json_object *result, const Hint *finding)
{
    Arena *arena = output->context->arena;
    json_object *related = json_set_array(result, "relatedLocations");
    Text links = {.arena = arena};
    Table paths = {0};
    int count = 0;
    ARRAY_EACH (entry, &finding->sites) {
        const Site *site = *entry;
        if (!site->shown || count == MOST_RELATED)
            continue;
        json_object *location = json_push_object(related);
        json_set_integer(location, "id", ++count);
        add_location(arena, location, repository_path(output->context, &paths, site->file),
                     site->file, site_anchor(site));
        text_addf(&links, "%s[hotspot %u](%d)", count > 1 ? ", " : "\n", site->rank, count);
    }
    return text_string(&links);
}

static json_object *result_value(const Output *output, const Annotation *annotation)
{
    Arena *arena = output->context->arena;
    const Diagnostic *diagnostic = &annotation->diagnostic;
    json_object *result = json_object_new_object();
    json_set_string(result, "ruleId", diagnostic->rule);
    json_set_string(result, "level", annotation_is_warning(annotation) ? "warning" : "note");
    add_primary_location(arena, result, annotation);
    const char *links = diagnostic->kind == DIAGNOSTIC_WHOLE_RUN
                            ? add_related(output, result, diagnostic->hint)
                            : "";
    set_text(result, "message",
             arena_printf(arena, "%s%s", escaped(arena, diagnostic->message), links));
    if (diagnostic->hint && diagnostic->hint->fix)
        add_fix(arena, result, annotation->path, diagnostic->hint->fix);
    // GitHub's upload action adds its own key, and warns if that is there with another value.
    json_set_string(json_set_object(result, "partialFingerprints"), "ovannotateSite/v1",
                    annotation->fingerprint);
    return json_freeze(result);
}

static void add_invocation(const Output *output, json_object *run, size_t left_out)
{
    Arena *arena = output->context->arena;
    json_object *invocation = json_push_object(json_set_array(run, "invocations"));
    json_set_boolean(invocation, "executionSuccessful", true);
    if (!left_out)
        return;
    json_object *notification =
        json_push_object(json_set_array(invocation, "toolExecutionNotifications"));
    json_set_string(notification, "level", "warning");
    set_text(notification, "message",
             arena_printf(arena, "Left out the %zu coolest result%s, as GitHub keeps only %d.",
                          left_out, plural((double)left_out), MOST_RESULTS));
}

bool write_sarif(const Output *output, Text *text)
{
    json_object *root = json_object_new_object();
    json_set_string(root, "$schema",
                    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                    "sarif-schema-2.1.0.json");
    json_set_string(root, "version", "2.1.0");
    json_object *run = json_push_object(json_set_array(root, "runs"));
    add_tool(output->context->arena, run);
    json_set_string(run, "columnKind", "utf16CodeUnits");
    json_object *results = json_set_array(run, "results");
    Annotations annotations = review_annotations(output);
    size_t count = annotations.count < MOST_RESULTS ? annotations.count : MOST_RESULTS;
    for (size_t i = 0; i < count; i++)
        json_object_array_add(results, result_value(output, &annotations.items[i]));
    add_invocation(output, run, annotations.count - count);
    json_print(text, root);
    return true;
}
