// The calls in some files by the name that they call, each with the site whose time it is part of.
#pragma once

#include "ovannotate/base/table.h"
#include "ovannotate/model/hotspots.h"
#include "ovannotate/symbols/routine.h"

typedef struct {
    SourceFile *file;
    const Token *name; // or the `new`, or Fortran's `**`
    unsigned line;
    // Set for the calls that call_index_find() returns.
    const Construct *function;
    Site *site;    // the innermost one around it or, for inlined code, around its caller; or NULL
    bool repeated; // it stands in a loop, or in a function without loops that has a site
} SourceCall;
typedef ARRAY(SourceCall *) SourceCalls;

typedef struct {
    Context *context;
    const Hotspots *hotspots;
    Table files; // those that were added
    Table calls; // from a name in lower case to its SourceCalls
    Table sites; // from a construct to its hottest site
} CallIndex;

// Starts with the files that have sites.
CallIndex call_index_open(Context *context, const Hotspots *hotspots);
void call_index_add(CallIndex *index, SourceFile *file);
bool call_index_has(const CallIndex *index, const SourceFile *file);
// The calls to any of the routine's names that stand in a function.
SourceCalls call_index_find(CallIndex *index, const Routine *routine);
// The innermost site around the line, or NULL.
Site *call_index_site_at(const CallIndex *index, const SourceFile *file, unsigned line);
// Whether the line calls the function, directly or through a few others.
bool call_index_line_reaches(CallIndex *index, const SourceFile *file, unsigned line,
                             const Construct *function);
