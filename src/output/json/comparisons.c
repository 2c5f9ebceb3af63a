// The document's `comparisons`. docs/comparing.md lists the fields.
#include "comparisons.h"

#include "ovannotate/output/verdict_text.h"

enum { DIGITS = 2 }; // significant

// `site` is null for one that is not shown, as the document lacks it.
static json_object *place_value(const Site *site)
{
    if (!site)
        return NULL;
    json_object *object = json_object_new_object();
    json_set(object, "site", site->shown ? json_object_new_int64((int64_t)site->id) : NULL);
    json_set_string(object, "path", site->file->path);
    json_set_integer(object, "line", site->header.start.line);
    return object;
}

static json_object *shift_value(Arena *arena, const Shift *shift)
{
    static const char *const kinds[] = {"hotspot", "openmp", "mpi", "libraries", "unmatched"};
    json_object *object = json_object_new_object();
    json_set_string(object, "kind", kinds[shift->kind]);
    json_set(object, "baseline_seconds", json_number(shift->before, DIGITS));
    json_set(object, "seconds", json_number(shift->after, DIGITS));
    json_set(object, "from", place_value(shift->from));
    json_set(object, "to", place_value(shift->to));
    json_set_string(object, "function", shift->row ? shift->row->name : NULL);
    json_set_string(object, "message", shift_text(arena, shift));
    return json_freeze(object);
}

static void add_hint_changes(json_object *object, const char *key, const HintChanges *changes)
{
    json_object *array = json_set_array(object, key);
    ARRAY_EACH (change, changes) {
        json_object *entry = json_object_new_object();
        json_set_string(entry, "rule", change->rule);
        json_set_string(entry, "brief", change->brief);
        json_set(entry, "place", place_value(change->site));
        json_object_array_add(array, json_freeze(entry));
    }
}

void add_comparisons(Arena *arena, const Hotspots *hotspots, json_object *root)
{
    if (hotspots->profile->kind != REPORT_COMPARISON)
        return;
    const Run *runs = hotspots->profile->runs.items;
    json_object *array = json_set_array(root, "comparisons");
    ARRAY_EACH (comparison, &hotspots->comparisons) {
        json_object *object = json_push_object(array);
        json_set_string(object, "baseline", runs[comparison->baseline].name);
        json_set_string(object, "run", runs[comparison->run].name);
        json_set_string(object, "outcome", outcome_name(comparison->outcome));
        json_set(object, "percent", json_number(comparison->percent, DIGITS));
        json_set_string(object, "message", verdict_headline(arena, hotspots, comparison));
        json_object *shifts = json_set_array(object, "shifts");
        ARRAY_EACH (shift, &comparison->shifts)
            json_object_array_add(shifts, shift_value(arena, shift));
        add_hint_changes(object, "hints_gone", &comparison->gone);
        add_hint_changes(object, "hints_new", &comparison->appeared);
    }
}
