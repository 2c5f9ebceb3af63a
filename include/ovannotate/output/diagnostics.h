// The shown sites and hints as a flat list of one-line messages, each with a place. The quickfix
// and review formats, the JSON field `findings` and the language server are all made from it.
//
// A "finding" is something else: a hint about the whole run. It gives one diagnostic.
#pragma once

#include "ovannotate/model/hotspots.h"

typedef enum {
    DIAGNOSTIC_HOTSPOT,
    DIAGNOSTIC_LOOP,
    DIAGNOSTIC_HINT,
    DIAGNOSTIC_WHOLE_RUN, // a finding
    DIAGNOSTIC_PLACE,     // the evidence for an inferred place
} DiagnosticKind;

typedef struct {
    DiagnosticKind kind;
    const Site *site;    // for a finding, the first shown site that it is about, else the hottest
    const Hint *hint;    // NULL for a hotspot, loop or place
    const char *rule;    // the hint's, "hotspot", "hot-loop" or "place"
    Range range;         // in the site's file, on one line
    const char *message; // valid UTF-8 on one line
} Diagnostic;
typedef ARRAY(Diagnostic) Diagnostics;

// For a list that is read from the top: advice is given once, and later entries refer back to it.
Diagnostics diagnostics_list(Arena *arena, const Hotspots *hotspots);
// For a reader who may see any one entry alone, as in a code review: each has its advice and says
// how hot its site is. The messages leave out the rule, which review services show themselves.
Diagnostics diagnostics_standalone(Arena *arena, const Hotspots *hotspots);
// "warning" for a hotspot, else "note".
const char *diagnostic_severity(const Diagnostic *diagnostic);

// Whether the loop and its parent are one thing to the reader: the loop is the parent's own
// construct, or the loop of its `parallel for`.
bool loop_shares_parent_line(const Site *loop);
// Whether lists give the site's figures. They skip a loop that would only repeat those of its
// parent, but still give its hints.
bool site_has_own_entry(const Site *site);
