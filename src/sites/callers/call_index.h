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
    Table files;    // those that were added
    Table calls;    // from a name in lower case to its SourceCalls
    Table sites;    // from a construct to its hottest site
    Table searched; // the routines, by their names, that the tree was searched for
} CallIndex;

// Starts with the files that have sites.
CallIndex call_index_open(Context *context, const Hotspots *hotspots);
void call_index_add(CallIndex *index, SourceFile *file);
bool call_index_has(const CallIndex *index, const SourceFile *file);
// The calls to any of the routine's names that stand in a function.
SourceCalls call_index_find(CallIndex *index, const Routine *routine);
// The innermost site around the line, or NULL.
Site *call_index_site_at(const CallIndex *index, const SourceFile *file, unsigned line);
// Whether the lines from `first` to `last` have the call, or lead to it through a function or two.
bool call_index_lines_reach(CallIndex *index, const SourceFile *file, unsigned first, unsigned last,
                            const SourceCall *call);
// Adds the tree's files that mention one of the routine's names, unless those are very many.
void call_index_search_tree(CallIndex *index, const Routine *routine);
