// Where one row of a profile stands in the source: what locate hands to sites.
#pragma once

#include "ovannotate/model/profile.h"
#include "ovannotate/source/outline.h"

typedef enum { SITE_REGION, SITE_FUNCTION, SITE_LOOP } SiteKind;

typedef enum {
    UNPLACED_RUNTIME,   // the OpenMP or MPI runtime
    UNPLACED_LIBRARY,   // any other code that is not the application's
    UNPLACED_NOT_FOUND, // no such function or file in the tree
    UNPLACED_AMBIGUOUS,
    UNPLACED_NAMELESS, // an outlined region with neither a function's name nor loops
    UNPLACED_NO_LINES, // built without -g
    UNPLACED_CHANGED,  // the source no longer fits the report
    UNPLACED_GONE,     // deleted since --profiled-at
} UnplacedReason;

typedef struct {
    const Row *row;
    const Construct *construct; // NULL when the row is unplaced
    SiteKind kind;
    bool inferred; // the evidence favours this construct, and does not prove it
    bool shared;   // the construct may serve other code too, as a library's loop does
    const char *evidence;
    Strings candidates; // "path:line" of where else it may belong

    UnplacedReason reason;
    const char *refusal; // why it is unplaced, and the option that would settle it
} Place;
