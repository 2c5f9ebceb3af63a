// The vector-* rules say why a hot loop may not use the processor's vector units, and what to try.
// Each has a file in this folder, and vector.c runs them.
#pragma once

#include "rules.h"

#include "ovannotate/hints/spelling.h"
#include "ovannotate/loops/loops.h"
#include "ovannotate/loops/trace.h"
#include "ovannotate/toolchain/remarks.h"

extern const Rule ratio_rule, remark_rule, flags_rule, nest_rule, call_rule, exit_rule,
    dependence_rule, gather_rule, branch_rule, stride_rule, divide_rule, reduction_rule;

// The rules about what vector code costs, which hold whether or not the loop was vectorized.
#define COST_RULES "vector-gather vector-stride vector-branch vector-divide"

// What a rule on the source looks at.
struct Subject {
    Arena *arena;
    const HotLoop *hot;
    Trace *trace; // NULL when the loop was not parsed whole, and only its tokens are known
    const Spelling *spelling;
    // About the loop, and about the loop around it. Each is NULL when that loop was not parsed.
    const NestFacts *facts, *outer;
};

LoopCheck call_check, exit_check, dependence_check, gather_check, branch_check, stride_check,
    divide_check, reduction_check;
// For a loop that could not be parsed.
LoopCheck exit_check_tokens, gather_check_tokens;
// For a loop that holds hot loops.
LoopCheck nest_check;

// The source text of an expression, short and on one line.
const char *quote_range(const Subject *subject, uint32_t start, uint32_t end);
const char *quote(const Subject *subject, const Node *node);
// Where the node starts. Its line is 0 when that is outside the loop.
Position position_of(const Subject *subject, const Node *node);

// MAQAO's analysis of the site's hottest binary loop, or NULL.
const Vectorization *measured_vectorization(const Hotspots *hotspots, const Site *site);
// How many of a loop's instructions are vector instructions: under 60%, under 90%, or more.
typedef enum { PACKED_LITTLE, PACKED_MOSTLY, PACKED_FULLY } Packing;
// PACKED_LITTLE when `measured` is NULL.
Packing packing_of(const Vectorization *measured);
// Fills in the hint of vector-ratio, or returns false. `measured` may be NULL.
bool ratio_check(Arena *arena, const Vectorization *measured, const HotLoop *hot, Hint *hint);

// What the compiler said about a loop.
typedef struct {
    bool vectorized;
    const char *agreeing; // the only rules on the source that may fire; NULL for all
    Hint hint;
} Verdict;
// Fills in the verdict from the loop's remarks. False when they give no hint.
bool remark_check(Arena *arena, const HotLoop *hot, const Remarks *remarks, Verdict *verdict);

// Adds a finding about the whole run for each fault in the flags, and a hint to its sites.
RunCheck flags_check;

// Runs the rules on every hot loop that is shown. False when --remarks cannot be read.
bool vector_hints_add(Context *context, const Review *review);
