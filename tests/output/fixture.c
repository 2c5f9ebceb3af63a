#include "fixture.h"

#include <math.h>
#include <string.h>

const char relax_source[] = "void relax(double *u, const int *index, int n)\n"
                            "{\n"
                            "#pragma omp parallel for\n"
                            "    for (int i = 0; i < n; i++) {\n"
                            "        u[i] = 0;\n"
                            "\t/* \xC3\xA9\xF0\x9F\x94\xA5 */ for (int j = 0; j < i; j++)\n"
                            "            u[i] += u[index[j]];\n"
                            "    }\n"
                            "}\n"
                            "\n"
                            "void setup(double *u, int n)\n"
                            "{\n"
                            "    for (int i = 0; i < n; i++)\n"
                            "        u[i] = i;\n"
                            "}\n";

void fixture_add_run(Fixture *fixture, const char *name, double seconds, double threads)
{
    ARRAY_PUSH(arena, &fixture->profile.runs, (Run){name, 0, seconds, threads, NAN});
    fixture->profile.reports.items[0].run_count++;
    fixture->hotspots.accounting = ARENA_NEW_ARRAY(arena, Accounting, fixture->profile.runs.count);
    fixture->hotspots.accounting[0] = (Accounting){.placed = 80, .openmp = 15, .unplaced = 3};
}

Fixture *fixture_open(void)
{
    Fixture *fixture = ARENA_NEW(arena, Fixture);
    Strings arguments = strings_of(WORDS("--src", "src", "-o", "out"));
    REQUIRE(options_parse(context, &arguments, &fixture->options));
    ARRAY_PUSH(arena, &fixture->profile.reports, (Report){.path = "report.txt"});
    fixture->hotspots = (Hotspots){&fixture->profile, tree_create(context, &fixture->options.tree)};
    fixture->output = (Output){context, &fixture->options.output, &fixture->hotspots};
    fixture_add_run(fixture, "run_0", 100, 8);
    return fixture;
}

SourceFile *fixture_file(Fixture *fixture, const char *path, const char *text)
{
    const char *root = fixture->options.tree.roots.items[fixture->options.tree.roots.count - 1];
    write_file(path_join(arena, root, path), text);
    SourceFiles files = {0};
    ARRAY_PUSH(arena, &files, tree_add(context, fixture->hotspots.tree, root, path));
    outline_files(context, fixture->hotspots.tree, &files);
    return files.items[0];
}

Site *fixture_site_at(Fixture *fixture, const Construct *construct, Site *parent, double seconds)
{
    Hotspots *hotspots = &fixture->hotspots;
    Site *site = ARENA_NEW(arena, Site);
    *site = (Site){
        .id = hotspots->sites.count,
        .kind = parent                                  ? SITE_LOOP
                : construct->kind == CONSTRUCT_FUNCTION ? SITE_FUNCTION
                                                        : SITE_REGION,
        .parent = parent,
        .rank = parent ? parent->rank : (unsigned)hotspots->ranked.count + 1,
        .figures = ARENA_NEW_ARRAY(arena, Figures, fixture->profile.runs.count),
        .seconds = seconds,
        .percent = 0.9 * seconds,
        .share = seconds,
        .shown = true,
    };
    site->own = site->figures;
    for (size_t run = 0; run < fixture->profile.runs.count; run++) {
        site->figures[run] = figures_absent();
        site->figures[run].coverage = site->percent;
        site->figures[run].max_seconds = seconds / (double)(run + 1);
        site->figures[run].threads = fixture->profile.runs.items[run].threads;
    }
    site_move(arena, site, construct);
    ARRAY_PUSH(arena, &hotspots->sites, site);
    ARRAY_PUSH(arena, parent ? &parent->children : &hotspots->ranked, site);
    return site;
}

Site *fixture_site(Fixture *fixture, const SourceFile *file, unsigned line, Site *parent,
                   double seconds)
{
    ARRAY_EACH (construct, &file->outline->constructs)
        if ((*construct)->header.start.line == line)
            return fixture_site_at(fixture, *construct, parent, seconds);
    test_fail("%s has no construct at line %u", file->path, line);
}

void fixture_many(Fixture *fixture, unsigned count)
{
    Text source = {.arena = arena};
    for (unsigned i = 0; i < count; i++)
        text_addf(&source, "void f%u(int n)\n{\n    while (n) n--;\n}\n", i);
    const Constructs *constructs =
        &fixture_file(fixture, "many.c", text_string(&source))->outline->constructs;
    assert_int_equal(constructs->count, 2 * count);
    for (unsigned i = 0; i < count; i++) {
        Site *function = fixture_site_at(fixture, constructs->items[2 * i], NULL, 50.0 / (i + 1));
        fixture_site_at(fixture, constructs->items[2 * i + 1], function, 25.0 / (i + 1));
    }
}

Hint *fixture_hint(Hints *hints, const char *rule, const char *evidence, const char *advice,
                   double gain)
{
    return hint_add(
        arena, hints,
        (Hint){rule, arena_printf(arena, "in brief, %s", rule), evidence, advice, gain});
}

const char *fixture_write(Fixture *fixture, const char *format)
{
    Text text = {.arena = arena};
    REQUIRE(writer_find(format)->write(&fixture->output, &text));
    return text_string(&text);
}

size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text += strlen(part))
        count++;
    return count;
}

Strings lines_of(const char *text)
{
    Strings lines = {0};
    for (char *rest = arena_strdup(arena, text); rest && *rest;)
        ARRAY_PUSH(arena, &lines, strsep(&rest, "\n"));
    return lines;
}
