#include "analysis.h"

#include "ovannotate/driver/analysis.h"

#include <stdlib.h>
#include <string.h>

static double next_number(char **fields, double otherwise)
{
    const char *field = strsep(fields, ";");
    return field && *field ? strtod(field, NULL) : otherwise;
}

void write_report(const char *path, const char *const *rows)
{
    Text text = {.arena = arena};
    text_add(&text, "Name\tModule\tCoverage run_0 (%)\tMax Time Over Threads run_0 (s)\tTime "
                    "w.r.t. Wall Time run_0 (s)\tNb Threads run_0\tDeviation (walltime) run_0\n");
    for (; *rows; rows++) {
        char *fields = arena_strdup(arena, *rows);
        const char *name = strsep(&fields, ";"), *module = strsep(&fields, ";");
        double coverage = next_number(&fields, 10), most = next_number(&fields, coverage / 10);
        double threads = next_number(&fields, 8), deviation = next_number(&fields, 0);
        module = module && *module ? module : strstr(name, "Loop ") ? "" : "exec";
        text_addf(&text, "%s\t%s\t%g\t%g\t%g\t%g\t%g\n", name, module, coverage, most,
                  coverage / 10, threads, deviation);
    }
    write_file(path, text_string(&text));
}

Hotspots *try_analysis(const char *const *arguments)
{
    Strings words = strings_of(arguments);
    Options *options = ARENA_NEW(arena, Options);
    *context = (Context){.arena = arena};
    return options_parse(context, &words, options) ? analysis_run(context, options, NULL) : NULL;
}

Hotspots *require_analysis(const char *const *arguments)
{
    Hotspots *hotspots = try_analysis(arguments);
    if (!hotspots)
        test_fail("%s", problem_text(arena, &context->error));
    return hotspots;
}

const Site *site_of_row(const Hotspots *hotspots, size_t row)
{
    ARRAY_EACH (site, &hotspots->sites)
        ARRAY_EACH (held, &(*site)->rows)
            if ((*held)->index == row)
                return *site;
    return NULL;
}

const Unplaced *unplaced_row(const Hotspots *hotspots, size_t row)
{
    ARRAY_EACH (unplaced, &hotspots->unplaced)
        if (unplaced->row->index == row)
            return unplaced;
    return NULL;
}

const char *places_of(const Hotspots *hotspots)
{
    Strings places = {0};
    for (size_t row = 0; row < hotspots->profile->rows.count; row++) {
        const Site *site = site_of_row(hotspots, row);
        const Unplaced *unplaced = unplaced_row(hotspots, row);
        REQUIRE(!site != !unplaced);
        ARRAY_PUSH(arena, &places,
                   site ? arena_printf(arena, "%s:%u%s", site->file->path, site->header.start.line,
                                       site->inferred ? "?" : "")
                        : unplaced_reason_name(unplaced->reason));
    }
    return join_strings(arena, &places, " ");
}
