// --format json, which is also a report that a later run can read. docs/json.md lists the fields.
#include "ovannotate/json.h"
#include "ovannotate/base/table.h"
#include "writers.h"

#include <math.h>
#include <string.h>

enum { FORMAT_VERSION = 1 };
// Significant digits. Rows keep all that was measured, so that they read back the same.
enum { SITE_DIGITS = 2, RUN_DIGITS = 4, ROW_DIGITS = 6 };

typedef enum { ROW_LEFT_OUT, ROW_SHOWN, ROW_HIDDEN } RowPresence;

typedef struct {
    Arena *arena;
    const Hotspots *hotspots;
    const Profile *profile;
    const char **run_names; // in valid UTF-8
    RowPresence *presence;  // by row index
    json_object *options;   // each compiler command once
    Table option_indexes;   // from a command to its index there
} Document;

static const char *const report_kinds[] = {"single", "scalability", "comparison"};
static const char *const categories[] = {NULL, "executable", "openmp", "mpi", "library"};

static void set_measured(json_object *object, const char *key, double value)
{
    if (isfinite(value))
        json_set(object, key, json_number(value, ROW_DIGITS));
}

static void set_given(json_object *object, const char *key, const char *string)
{
    if (string && *string)
        json_set_string(object, key, string);
}

static void set_flag(json_object *object, const char *key, bool flag)
{
    if (flag)
        json_set_boolean(object, key, true);
}

static void set_nonzero(json_object *object, const char *key, size_t value)
{
    if (value)
        json_set_integer(object, key, (int64_t)value);
}

static void set_rounded(json_object *object, const char *key, double value)
{
    json_set(object, key, json_number(value, SITE_DIGITS));
}

static void add_row_runs(const Document *document, json_object *object, const Row *row)
{
    const Report *report = &document->profile->reports.items[row->report];
    json_object *runs = json_set_object(object, "runs");
    for (size_t run = report->first_run; run < report->first_run + report->run_count; run++) {
        const Figures *figures = row_figures(document->profile, row, run);
        if (!figures_present(figures))
            continue;
        json_object *entry = json_set_object(runs, document->run_names[run]);
        set_measured(entry, "coverage", figures->coverage);
        set_measured(entry, "max_seconds", figures->max_seconds);
        set_measured(entry, "wall_seconds", figures->wall_seconds);
        set_measured(entry, "mean_seconds", figures->mean_seconds);
        set_measured(entry, "min_seconds", figures->min_seconds);
        set_measured(entry, "threads", figures->threads);
        set_measured(entry, "deviation_seconds", figures->deviation_seconds);
        set_measured(entry, "deviation_coverage", figures->deviation_coverage);
        set_measured(entry, "gflops", figures->gflops);
        set_measured(entry, "efficiency", figures->efficiency);
    }
}

static void add_row_options(Document *document, json_object *object, const char *options)
{
    size_t **index =
        (size_t **)table_slot_string(document->arena, &document->option_indexes, options);
    if (!*index) {
        *index = ARENA_NEW(document->arena, size_t);
        **index = json_object_array_length(document->options);
        json_object_array_add(document->options, json_string(options));
    }
    json_set_integer(object, "options", (int64_t) * *index);
}

static void add_row_spans(json_object *object, const Row *row)
{
    json_object *spans = json_set_array(object, "spans");
    ARRAY_EACH (span, &row->spans) {
        json_object *entry = json_push_object(spans);
        json_set_string(entry, "path", span->path);
        json_set_integer(entry, "first_line", span->first_line);
        json_set_integer(entry, "last_line", span->last_line);
    }
}

static void add_loop_fields(json_object *object, const Row *row)
{
    json_set_integer(object, "loop_id", row->loop_id);
    json_set_integer(object, "function", (int64_t)row->function->index);
    if (row->parent)
        json_set_integer(object, "parent", (int64_t)row->parent->index);
    set_given(object, "file", row->file);
    set_nonzero(object, "first_line", row->first_line);
    set_nonzero(object, "last_line", row->last_line);
    set_flag(object, "scattered", row->scattered);
    set_flag(object, "has_children", row->has_children);
    set_flag(object, "nesting_known", row->nesting_known);
    set_flag(object, "counts_inner_loops", row->counts_inner_loops);
    const Vectorization *vector = &row->vectorization;
    if (!isnan(vector->ratio) || !isnan(vector->length_use) || !isnan(vector->speedup)) {
        json_object *entry = json_set_object(object, "vectorization");
        set_measured(entry, "ratio", vector->ratio);
        set_measured(entry, "length_use", vector->length_use);
        set_measured(entry, "speedup", vector->speedup);
    }
}

static json_object *row_value(Document *document, const Row *row)
{
    json_object *object = json_object_new_object();
    json_set_integer(object, "index", (int64_t)row->index);
    json_set_string(object, "report", document->profile->reports.items[row->report].path);
    set_nonzero(object, "report_index", row->report);
    json_set_string(object, "name", row->name);
    set_nonzero(object, "line", row->line);
    if (!same_string(row->full_name, row->name))
        set_given(object, "full_name", row->full_name);
    set_given(object, "symbol", row->symbol);
    if (row->kind == ROW_LOOP)
        add_loop_fields(object, row);
    else
        set_given(object, "module", row->module);
    set_given(object, "category", categories[row->category]);
    if (row->options)
        add_row_options(document, object, row->options);
    if (row->spans.count)
        add_row_spans(object, row);
    add_row_runs(document, object, row);
    return json_freeze(object);
}

static void add_rows(Document *document, json_object *object, const Site *site)
{
    json_object *rows = json_set_array(object, "rows");
    ARRAY_EACH (row, &site->rows)
        if (document->presence[(*row)->index] != ROW_LEFT_OUT)
            json_object_array_add(rows, row_value(document, *row));
}

static json_object *hint_value(Arena *arena, const Hint *hint)
{
    json_object *object = json_object_new_object();
    json_set_string(object, "rule", hint->rule);
    json_set_string(object, "brief", hint->brief);
    json_set_string(object, "message", hint_message(arena, hint));
    set_rounded(object, "gain_seconds", hint->gain_seconds);
    return object;
}

static json_object *finding_index(const Hotspots *hotspots, const Hint *finding)
{
    for (size_t i = 0; finding && i < hotspots->hints.count; i++)
        if (hotspots->hints.items[i] == finding)
            return json_object_new_int64((int64_t)i);
    return NULL;
}

static void add_site_hints(const Document *document, json_object *object, const Site *site)
{
    json_object *hints = json_set_array(object, "hints");
    ARRAY_EACH (hint, &site->hints) {
        json_object *entry = hint_value(document->arena, *hint);
        Position at = (*hint)->at.line ? (*hint)->at : site->header.start;
        json_set_integer(entry, "line", at.line);
        json_set_integer(entry, "column", at.column);
        json_set(entry, "finding", finding_index(document->hotspots, (*hint)->finding));
        json_object_array_add(hints, entry);
    }
}

static void add_site_runs(const Document *document, json_object *object, const Site *site)
{
    json_object *runs = json_set_object(object, "runs");
    for (size_t i = 0; i < document->profile->runs.count; i++) {
        const Run *run = &document->profile->runs.items[i];
        const Figures *figures = &site->figures[i];
        if (!figures_present(figures)) {
            json_set(runs, document->run_names[i], NULL);
            continue;
        }
        json_object *entry = json_set_object(runs, document->run_names[i]);
        set_rounded(entry, "seconds", figures_seconds(figures, run));
        json_set_boolean(entry, "estimated", isnan(figures->max_seconds));
        set_rounded(entry, "percent", figures->coverage);
        set_rounded(entry, "own_percent", site->own[i].coverage);
        set_rounded(entry, "mean_seconds", figures->mean_seconds);
        set_rounded(entry, "deviation_seconds", figures->deviation_seconds);
        set_rounded(entry, "threads", figures->threads);
        set_rounded(entry, "gflops", figures->gflops);
        set_rounded(entry, "efficiency", figures->efficiency);
    }
}

// What a later run needs to find the construct again.
static void add_place(Arena *arena, json_object *object, const Site *site)
{
    json_set_string(object, "kind", site_kind_name(site->kind));
    json_set_string(object, "path", site->file->path);
    json_set_integer(object, "line", site->header.start.line);
    json_set_string(object, "function", site->function);
    json_set_string(object, "signature", construct_signature(arena, site->construct));
    json_set_integer(object, "ordinal", construct_ordinal(arena, site->construct));
    json_set_string(object, "confidence", site->inferred ? "inferred" : "exact");
}

static json_object *site_value(Document *document, const Site *site)
{
    json_object *object = json_object_new_object();
    json_set_integer(object, "id", (int64_t)site->id);
    json_set(object, "parent",
             site->parent ? json_object_new_int64((int64_t)site->parent->id) : NULL);
    json_set_integer(object, "rank", site->rank);
    json_set_string(object, "root", site->file->root);
    add_place(document->arena, object, site);
    json_set_integer(object, "column", site->header.start.column);
    json_set_integer(object, "end_line", site->range.end.line);
    json_set_integer(object, "end_column", site->range.end.column);
    json_set_string(object, "instance", site->instance);
    json_set_string(object, "evidence", site->evidence);
    json_set(object, "candidates", json_strings(&site->candidates));
    json_set_boolean(object, "edited", site->edited);
    json_set_string(object, "run", document->run_names[site->run]);
    set_rounded(object, "seconds", site->seconds);
    json_set_boolean(object, "estimated", site->estimated);
    set_rounded(object, "percent", site->percent);
    set_rounded(object, "share", site->share);
    add_site_runs(document, object, site);
    add_site_hints(document, object, site);
    add_rows(document, object, site);
    return json_freeze(object);
}

static json_object *unplaced_value(Document *document, const Unplaced *unplaced)
{
    json_object *object = json_object_new_object();
    json_set(object, "row", row_value(document, unplaced->row));
    json_set_string(object, "reason", unplaced_reason_name(unplaced->reason));
    json_set_string(object, "detail", unplaced->detail);
    json_set(object, "candidates", json_strings(&unplaced->candidates));
    return json_freeze(object);
}

static bool row_has_time(const Profile *profile, const Row *row)
{
    for (size_t run = 0; run < profile->runs.count; run++)
        if (row_figures(profile, row, run)->coverage > 0)
            return true;
    return false;
}

static void need_row(RowPresence *presence, const Row *row)
{
    if (row && presence[row->index] == ROW_LEFT_OUT)
        presence[row->index] = ROW_HIDDEN;
}

// Beside what is shown, the file needs the small loops that its figures add up from, and every
// row that one of its rows refers to.
static RowPresence *choose_rows(Arena *arena, const Hotspots *hotspots)
{
    const Profile *profile = hotspots->profile;
    RowPresence *presence = ARENA_NEW_ARRAY(arena, RowPresence, profile->rows.count);
    ARRAY_EACH (site, &hotspots->sites) {
        ARRAY_EACH (row, &(*site)->rows) {
            if ((*site)->shown)
                presence[(*row)->index] = ROW_SHOWN;
            else if (site_hotspot(*site)->shown && row_has_time(profile, *row))
                need_row(presence, *row);
        }
    }
    ARRAY_EACH (unplaced, &hotspots->unplaced)
        if (unplaced->shown)
            presence[unplaced->row->index] = ROW_SHOWN;
    for (size_t i = profile->rows.count; i-- > 0;) {
        const Row *row = profile->rows.items[i];
        if (presence[i] != ROW_LEFT_OUT && row->kind == ROW_LOOP) {
            need_row(presence, row->parent);
            need_row(presence, row->function);
        }
    }
    return presence;
}

static bool has_hidden_rows(const Document *document, const Site *site)
{
    ARRAY_EACH (row, &site->rows)
        if (document->presence[(*row)->index] == ROW_HIDDEN)
            return true;
    return false;
}

static void add_hidden(Document *document, json_object *root)
{
    json_object *hidden = json_set_array(root, "hidden");
    ARRAY_EACH (site, &document->hotspots->sites) {
        if (has_hidden_rows(document, *site)) {
            json_object *entry = json_object_new_object();
            add_place(document->arena, entry, *site);
            add_rows(document, entry, *site);
            json_object_array_add(hidden, json_freeze(entry));
        }
    }
    ARRAY_EACH (unplaced, &document->hotspots->unplaced) {
        if (document->presence[unplaced->row->index] == ROW_HIDDEN) {
            json_object *entry = json_object_new_object();
            json_object_array_add(json_set_array(entry, "rows"),
                                  row_value(document, unplaced->row));
            json_object_array_add(hidden, json_freeze(entry));
        }
    }
}

static json_object *run_value(const Document *document, size_t index)
{
    const Run *run = &document->profile->runs.items[index];
    json_object *object = json_object_new_object();
    json_set_string(object, "name", run->name);
    json_set_integer(object, "report_index", (int64_t)run->report);
    json_set(object, "seconds", json_number(run->seconds, RUN_DIGITS));
    set_rounded(object, "threads", run->threads);
    set_rounded(object, "processes", run->processes);
    json_set_string(object, "settings", run->settings);
    const Accounting *accounting = &document->hotspots->accounting[index];
    json_object *shares = json_set_object(object, "accounting");
    set_rounded(shares, "placed", accounting->placed);
    set_rounded(shares, "openmp", accounting->openmp);
    set_rounded(shares, "mpi", accounting->mpi);
    set_rounded(shares, "libraries", accounting->libraries);
    set_rounded(shares, "unplaced", accounting->unplaced);
    return json_freeze(object);
}

static void add_profile(const Document *document, json_object *root)
{
    const Profile *profile = document->profile;
    bool complete = true;
    for (size_t i = 0; i < profile->rows.count; i++)
        complete &= document->presence[i] != ROW_LEFT_OUT;
    json_set_string(root, "kind", report_kinds[profile->kind]);
    json_set_boolean(root, "complete", complete);
    json_object *reports = json_set_array(root, "reports");
    ARRAY_EACH (report, &profile->reports) {
        json_object *entry = json_object_new_object();
        json_set_string(entry, "path", report->path);
        json_set_string(entry, "kind", report_kinds[report->kind]);
        json_object_array_add(reports, json_freeze(entry));
    }
    json_object *runs = json_set_array(root, "runs");
    for (size_t i = 0; i < profile->runs.count; i++)
        json_object_array_add(runs, run_value(document, i));
    json_set_string(root, "run", document->run_names[document->hotspots->run]);
}

static void add_findings(const Document *document, json_object *root)
{
    json_object *findings = json_set_array(root, "hints");
    ARRAY_EACH (hint, &document->hotspots->hints) {
        json_object *entry = hint_value(document->arena, *hint);
        json_object *ids = json_set_array(entry, "sites");
        ARRAY_EACH (site, &(*hint)->sites)
            if ((*site)->shown)
                json_object_array_add(ids, json_object_new_int64((int64_t)(*site)->id));
        json_object_array_add(findings, json_freeze(entry));
    }
}

bool write_json(const Output *output, Text *text)
{
    Arena *arena = output->context->arena;
    const Hotspots *hotspots = output->hotspots;
    const Profile *profile = hotspots->profile;
    Document document = {
        .arena = arena,
        .hotspots = hotspots,
        .profile = profile,
        .run_names = ARENA_NEW_ARRAY(arena, const char *, profile->runs.count),
        .presence = choose_rows(arena, hotspots),
        .options = json_object_new_array(),
    };
    for (size_t i = 0; i < profile->runs.count; i++) {
        const char *name = profile->runs.items[i].name;
        document.run_names[i] = valid_utf8(arena, name, strlen(name));
    }

    json_object *root = json_object_new_object();
    json_set_integer(root, "format", FORMAT_VERSION);
    add_profile(&document, root);
    add_findings(&document, root);
    json_object *sites = json_set_array(root, "sites");
    ARRAY_EACH (site, &hotspots->sites)
        if ((*site)->shown)
            json_object_array_add(sites, site_value(&document, *site));
    json_object *unplaced_rows = json_set_array(root, "unplaced");
    ARRAY_EACH (unplaced, &hotspots->unplaced)
        if (unplaced->shown)
            json_object_array_add(unplaced_rows, unplaced_value(&document, unplaced));
    add_hidden(&document, root);
    json_set(root, "compiler_options", document.options);
    json_print(text, root);
    return true;
}
