// The vector-flags rule. It checks each hotspot's compiler flags for weak optimization, no target
// processor and ignored directives. Hotspots with the same fault share one finding.
#include "checks.h"
#include "evidence.h"

#include "ovannotate/base/words.h"
#include "ovannotate/source/queries/directives.h"

#include <math.h>

const Rule flags_rule = {
    .name = "vector-flags",
    .summary = "Hot code was compiled without optimization, without the vectorizer, or for no "
               "particular processor.",
    .description =
        "The compile options in the report show -O0, -O1, -Os or no -O at all, a flag that turns "
        "the vectorizer off, gcc's -O2 (which before version 12 does not vectorize, and since "
        "then only where that is very cheap), no processor with wide vectors, or an omp simd that "
        "is ignored. Each fault is one finding for the whole run. Options that the report cut off "
        "prove nothing.",
    .before = "gcc -O2 -g -fopenmp -c solver.c\n",
    .after = "gcc -O3 -march=native -g -fopenmp -c solver.c\n",
};

enum { GCC_VECTORIZES_AT_O2 = 12 };

// `fault` completes the sentence "It was compiled ...", and is NULL when nothing is wrong.
typedef struct {
    const char *brief, *fault, *advice;
} Fault;

// Whether the site has a shown innermost loop that no pragma asks to vectorize, and that is not
// known to be vectorized.
static bool has_plain_loop(const Hotspots *hotspots, const Site *site)
{
    if (site->kind == SITE_LOOP && !site->children.count)
        return site->shown && !loop_asks_simd(site->construct) &&
               degree_of(measured_vectorization(hotspots, site)) != VECTORIZED_FULLY;
    ARRAY_EACH (child, &site->children)
        if (has_plain_loop(hotspots, *child))
            return true;
    return false;
}

static Fault optimization_fault(Arena *arena, const Build *build, bool has_scalar_loop)
{
    const char *level = build->optimization;
    // Other compilers optimize unless told not to.
    if (!level && (build->compiler == COMPILER_GCC || build->compiler == COMPILER_CLANG))
        return (Fault){"built without optimization", "without any -O flag, so not optimized",
                       "rebuild with -O3 and profile again before changing the source"};
    if (!level && build->compiler == COMPILER_INTEL && strings_contain(&build->words, "-g") &&
        !strings_contain(&build->words, "-fast"))
        return (Fault){"built without optimization",
                       "with -g and no -O flag, which Intel's compilers take as -O0",
                       "rebuild with -O3 and profile again before changing the source"};
    if (level && word_in(level, "-O0 -O -O1 -Og"))
        return (Fault){arena_printf(arena, "built with %s", level),
                       arena_printf(arena, "with %s, which %s", level,
                                    same_string(level, "-O0") ? "does not optimize"
                                                              : "leaves most optimizations off"),
                       "rebuild with -O3 and profile again before changing the source"};
    if (!has_scalar_loop)
        return (Fault){0};
    if (level && word_in(level, "-Os -Oz"))
        return (Fault){
            arena_printf(arena, "built with %s", level),
            arena_printf(arena, "with %s, which saves space and vectorizes next to nothing", level),
            "use -O3"};
    if (build->disabler)
        return (Fault){
            arena_printf(arena, "built with %s", build->disabler),
            arena_printf(arena, "with %s, which turns the vectorizer off", build->disabler),
            "leave that flag out, unless it works around a known fault"};
    if (build->compiler != COMPILER_GCC || !same_string(level, "-O2") || build->vectorizer_asked ||
        !build->version || (build->cost_model_chosen && build->version >= GCC_VECTORIZES_AT_O2))
        return (Fault){0};
    return (Fault){"built with gcc's -O2",
                   arena_printf(arena, "with -O2, at which gcc %ld %s", build->version,
                                build->version < GCC_VECTORIZES_AT_O2
                                    ? "vectorizes only omp simd loops"
                                    : "vectorizes few loops of run-time length without omp simd"),
                   "use -O3"};
}

static Fault target_fault(const Build *build, const Site *site)
{
    bool has_loops = site->children.count || construct_has_loops(site->construct);
    if (build->has_target || build->compiler == COMPILER_UNKNOWN || !has_loops)
        return (Fault){0};
    return (Fault){
        "built for no particular processor",
        "for the architecture's baseline, so with 128-bit vectors at most",
        build->is_arm ? "add -mcpu=native, or name the compute nodes' processor"
        : build->compiler == COMPILER_INTEL
            ? "add -xHost or -march=native, or name the compute nodes' processor"
            : "add -march=native (-mcpu=native on Arm), or name the compute nodes' processor"};
}

static bool asks_simd(const Site *site)
{
    const Construct *directive = site->kind == SITE_LOOP ? loop_directive(site->construct) : NULL;
    bool asks = directive && directive_has_word(directive, "simd");
    ARRAY_EACH (child, &site->children)
        asks |= asks_simd(*child);
    return asks;
}

static Fault directive_fault(const Build *build, const Site *site)
{
    if (build->obeys_simd || build->compiler == COMPILER_UNKNOWN || build->links_whole ||
        site->kind == SITE_REGION || !asks_simd(site))
        return (Fault){0};
    return (Fault){"its omp simd is ignored", "without OpenMP, so that omp simd is ignored",
                   "add -fopenmp-simd"};
}

// Gives the site a hint, and adds the site to the finding for that fault. The finding's `evidence`
// holds just the fault, as its key, until flags_check() completes it.
static void report(Arena *arena, Hints *findings, Site *site, Fault fault)
{
    if (!fault.fault)
        return;
    Hint hint = {flags_rule.name, fault.brief, fault.fault, fault.advice}, *finding = NULL;
    ARRAY_EACH (each, findings)
        if (same_string((*each)->evidence, fault.fault))
            finding = *each;
    if (!finding)
        finding = hint_add(arena, findings, hint);
    ARRAY_PUSH(arena, &finding->sites, site);
    hint.evidence = arena_printf(arena, "compiled %s", fault.fault);
    hint.finding = finding;
    hint_add(arena, &site->hints, hint);
}

// In the run where they have most. Each site's own percent may be of another run.
static double joint_percent(const Hotspots *hotspots, const Sites *sites)
{
    double most = 0;
    for (size_t run = 0; run < hotspots->profile->runs.count; run++) {
        double sum = 0;
        ARRAY_EACH (site, sites)
            sum += fmax(0, (*site)->figures[run].coverage);
        most = fmax(most, sum);
    }
    return most;
}

void flags_check(Review *review)
{
    Arena *arena = review->arena;
    Hotspots *hotspots = review->hotspots;
    Hints findings = {0};
    ARRAY_EACH (each, &hotspots->ranked) {
        Site *site = *each;
        if (!site->shown || !(site->seconds > 0))
            continue;
        Build build = build_from_report(arena, site_compiler_options(site));
        if (build.whole) {
            report(arena, &findings, site,
                   optimization_fault(arena, &build, has_plain_loop(hotspots, site)));
            report(arena, &findings, site, target_fault(&build, site));
            report(arena, &findings, site, directive_fault(&build, site));
        }
    }
    ARRAY_EACH (each, &findings) {
        Hint *finding = *each;
        size_t count = finding->sites.count;
        double percent = joint_percent(hotspots, &finding->sites);
        finding->evidence = arena_printf(
            arena, "%zu hotspot%s with %s of CPU time %s compiled %s", count, plural((double)count),
            format_percent(arena, percent), count == 1 ? "was" : "were", finding->evidence);
        ARRAY_PUSH(arena, &hotspots->hints, finding);
    }
}
