// The rules, one in each file of this folder.
#pragma once

#include "rules.h"

#include "ovannotate/loops/hot_loop.h"
#include "ovannotate/loops/trace.h"
#include "ovannotate/toolchain/remarks.h"

extern const Rule ratio_rule, remark_rule, flags_rule, nest_rule, call_rule, exit_rule,
    dependence_rule, gather_rule, branch_rule, stride_rule, divide_rule, reduction_rule;

// The rules about what vector code costs, which hold whether or not the loop was vectorized.
#define COST_RULES "vector-gather vector-stride vector-branch vector-divide"

// What a rule about the source looks at.
struct Subject {
    Arena *arena;
    const HotLoop *hot;
    Trace *trace; // NULL when the loop was not parsed whole, and only its tokens are known
};

LoopCheck call_check, exit_check, dependence_check, gather_check, branch_check, stride_check,
    divide_check, reduction_check;
// For a loop without a trace.
LoopCheck exit_check_tokens, gather_check_tokens;
// For a loop that holds hot loops.
LoopCheck nest_check;

// The source text of an expression, short and on one line.
const char *quote_range(const Subject *subject, uint32_t start, uint32_t end);
const char *quote(const Subject *subject, const Node *node);
Position position_of(const Subject *subject, const Node *node);

// MAQAO's analysis of the site's hottest binary loop, or NULL.
const Vectorization *measured_vectorization(const Hotspots *hotspots, const Site *site);
typedef enum { PACKED_LITTLE, PACKED_MOSTLY, PACKED_FULLY } Packing;
// Little, also when nothing was measured.
Packing packing_of(const Vectorization *measured);
bool ratio_check(Arena *arena, const Vectorization *measured, const HotLoop *hot, Hint *hint);

// What the compiler said about a loop.
typedef struct {
    bool vectorized;
    const char *agreeing; // the rules that explain its reason; NULL when any may
    Hint hint;
} Verdict;
bool remark_check(Arena *arena, const HotLoop *hot, const Remarks *remarks, Verdict *verdict);

// Adds a finding about the whole run for each fault in the flags, and a hint to its sites.
RunCheck flags_check;

// Runs the rules on every hot loop that is shown. False when --remarks or -p names something that
// cannot be read.
bool vector_hints_add(Context *context, const HintOptions *options, Toolchain *toolchain,
                      Hotspots *hotspots);
