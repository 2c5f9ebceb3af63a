// The vector-remark rule: turns the compiler's remarks on a loop into a verdict and a hint.
#include "checks.h"

#include <string.h>

const Rule remark_rule = {
    .name = "vector-remark",
    .summary = "The compiler's own verdict on a hot loop, and its reason.",
    .description =
        "--remarks takes what gcc and gfortran print under -fopt-info-vec-optimized-missed, what "
        "clang prints under -Rpass=loop-vectorize, -Rpass-missed and -Rpass-analysis, and clang's "
        ".opt.yaml files. Each remark goes to the hot loop that contains it. A loop that the "
        "compiler vectorized gets no hint from the source; one that it did not keeps those that "
        "agree with the reason.",
    .before = "for (int i = 0; i < n; i++)  // cannot identify array bounds\n"
              "    y[i] = x[index[i]];\n",
    .after = "#pragma omp simd             // vectorized loop\n"
             "for (int i = 0; i < n; i++)\n"
             "    y[i] = x[index[i]];\n",
};

// From phrases in the compiler's reason to the rules that can explain it, and to advice. The first
// match counts. A compiler names only its first obstacle, so COST_RULES are always allowed.
static const struct {
    const char *phrases; // any of them, between bars
    const char *agreeing, *advice;
} REASONS[] = {
    {"reorder floating-point|unsafe fp math", COST_RULES " vector-reduction",
     "declare the reduction with #pragma omp simd reduction, if another order of rounding is "
     "acceptable"},
    {"array bounds|alias|reorder memory", COST_RULES " vector-dependence",
     "if the arrays never overlap, say so with restrict or #pragma omp simd"},
    {"depende", COST_RULES " vector-dependence",
     "if the iterations are independent, say so with #pragma omp simd; otherwise split the loop"},
    {"call|clobbers memory", COST_RULES " vector-call vector-exit",
     "let the compiler inline the call, or move it out of the loop"},
    {"number of loop iterations|number of iterations|exit",
     COST_RULES " vector-exit vector-dependence",
     "keep the bound in a local variable, and leave the loop only at its end"},
    {"control flow|switch", COST_RULES " vector-exit vector-call",
     "replace branches with selections, and move early exits and calls out of the loop"},
    {"as reduction|unsupported use", COST_RULES " vector-reduction vector-dependence",
     "look for a value that goes from one iteration to the next; declare it if it is a reduction"},
    {"access pattern|gather|scatter|strided|data ref", COST_RULES " vector-dependence",
     "let neighbouring iterations use neighbouring elements"},
    {"cost-model|cost model|profitable", COST_RULES,
     "#pragma omp simd overrides the compiler's estimate; measure whether it pays"},
};

static bool has_phrase(const char *text, const char *phrases)
{
    for (size_t length; (length = strcspn(phrases, "|"));
         phrases += length + (phrases[length] == '|'))
        if (memmem(text, strlen(text), phrases, length))
            return true;
    return false;
}

// The first remark of that kind. If the profiled compiler made any remarks, others' are ignored.
static const Remark *first_of(const Remarks *remarks, RemarkKind kind, Compiler profiled)
{
    bool has_own = false;
    ARRAY_EACH (remark, remarks)
        has_own |= remark->compiler == profiled;
    ARRAY_EACH (remark, remarks)
        if (remark->kind == kind && (!has_own || remark->compiler == profiled))
            return remark;
    return NULL;
}

static const char *compiler_name(const HotLoop *hot, const Remark *remark)
{
    return remark->compiler == COMPILER_CLANG   ? "clang"
           : source_is_fortran(hot->loop->file) ? "gfortran"
                                                : "gcc";
}

// Adds the compiler's reason to the verdict, with its position and the advice that fits it.
static void explain(Arena *arena, const HotLoop *hot, const Remark *reason, Verdict *verdict)
{
    const SourceFile *file = hot->loop->file;
    Hint *hint = &verdict->hint;
    hint->evidence = arena_printf(arena, "%s: %s", hint->evidence, reason->text);
    Bytes line = source_line(file, reason->cause_line);
    if (construct_holds_line(hot->site->construct, reason->cause_line) && reason->cause_column &&
        reason->cause_column <= line.length)
        hint->at = source_position(file, (uint32_t)(line.bytes - file->content.bytes) +
                                             reason->cause_column - 1);
    for (size_t i = 0; i < COUNT_OF(REASONS) && !hint->advice; i++) {
        if (has_phrase(reason->text, REASONS[i].phrases)) {
            verdict->agreeing = REASONS[i].agreeing;
            hint->advice = REASONS[i].advice;
        }
    }
    if (hint->advice && strstr(hint->advice, "omp simd") && loop_asks_simd(hot->site->construct))
        hint->advice = NULL;
}

bool remark_check(Arena *arena, const HotLoop *hot, const Remarks *remarks, Verdict *verdict)
{
    Compiler profiled = hot->build.compiler;
    const Remark *success = first_of(remarks, REMARK_VECTORIZED, profiled);
    const Remark *reason = first_of(remarks, REMARK_REASON, profiled);
    const Remark *failure = reason ? reason : first_of(remarks, REMARK_FAILED, profiled);
    *verdict = (Verdict){success != NULL, .hint = {remark_rule.name}};
    if (success) {
        verdict->hint.brief = "vectorized";
        verdict->hint.evidence =
            arena_printf(arena, "%s vectorized this loop%s%s", compiler_name(hot, success),
                         *success->text ? " " : "", success->text);
        return true;
    }
    // That an outer loop is not vectorized is no news.
    if (!failure || hot->site->children.count)
        return false;
    verdict->hint.brief = "not vectorized";
    verdict->hint.evidence =
        arena_printf(arena, "%s did not vectorize this loop", compiler_name(hot, failure));
    if (reason)
        explain(arena, hot, reason, verdict);
    return true;
}
