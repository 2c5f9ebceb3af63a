// Hotspots made by hand on real outlines, so that the writers' tests choose every figure and hint.
#pragma once

#include "ovannotate/base/json.h"
#include "ovannotate/base/table.h"
#include "ovannotate/driver/options.h"
#include "ovannotate/output/output.h"
#include "ovannotate/sites/sites.h"
#include "support.h"

// Of one run of 100 s on 8 threads, with the folder "src" as its tree.
typedef struct {
    Output output;
    Options options;
    Profile profile;
    Hotspots hotspots;
} Fixture;

Fixture *fixture_open(void);
// Add runs before sites.
void fixture_add_run(Fixture *fixture, const char *name, double seconds, double threads);
// Writes and outlines the file.
SourceFile *fixture_file(Fixture *fixture, const char *path, const char *text);
// These add shown sites: each hotspot in rank order, followed by its loops.
Site *fixture_site_at(Fixture *fixture, const Construct *construct, Site *parent, double seconds);
Site *fixture_site(Fixture *fixture, const SourceFile *file, unsigned line, Site *parent,
                   double seconds);
// A file of that many functions with one loop each, all of them sites.
void fixture_many(Fixture *fixture, unsigned count);
Hint *fixture_hint(Hints *hints, const char *rule, const char *evidence, const char *advice,
                   double gain);
const char *fixture_write(Fixture *fixture, const char *format);

// relax.c: a region at line 3, around a loop at 4, around one at 6; and a function at 11 with a
// loop at 13.
extern const char relax_source[];

size_t count_of(const char *text, const char *part);
Strings lines_of(const char *text);
