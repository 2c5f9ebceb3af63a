// A hot loop on its way through the vector rules.
#pragma once

#include "build.h"
#include "ovannotate/hotspots.h"
#include "syntax.h"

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

bool token_is_code(const Token *token);
// Whether the token is one of the words in `list`.
bool token_in(const SourceFile *file, const Token *token, const char *list);

// The innermost loop of a collapsed nest, or else the construct itself.
const Construct *collapsed_innermost(const Construct *loop);
// The OpenMP directive that binds the loop, or NULL.
const Construct *loop_directive(const Construct *loop);
bool construct_has_loops(const Construct *construct);
// Whether `omp simd`, or a compiler's own pragma, asks for the loop to be vectorized.
bool loop_asks_simd(const Construct *loop);
// The variable that the step of a `for` changes, or NULL.
const Token *loop_counter(const Construct *loop);
bool token_same(const SourceFile *file, const Token *a, const Token *b);
// Whether a part of the loop stands under an #if of its own.
bool loop_has_arms(const Construct *loop);
