// A hot loop on its way through the vector rules.
#pragma once

#include "ovannotate/loops/syntax.h"
#include "ovannotate/model/hotspots.h"
#include "ovannotate/source/queries/contents.h"
#include "ovannotate/source/queries/loops.h"
#include "ovannotate/toolchain/build.h"

typedef enum {
    OBSTACLE_NONE,
    OBSTACLE_HEADER,    // `detail` names a header that is missing
    OBSTACLE_ERROR,     // `detail` is the parser's message
    OBSTACLE_CONDITION, // `detail` says what depends on the preprocessor
    OBSTACLE_KINDS
} ParseObstacle;

typedef struct {
    Site *site;
    const Construct *loop; // the site's loop or lambda; of a collapsed nest, the innermost loop
    Build build;
    bool wants_syntax;
    LoopSyntax syntax; // its `loop` is NULL unless all of it was understood
    ParseObstacle obstacle;
    const char *detail;
} HotLoop;
typedef ARRAY(HotLoop *) HotLoops;
