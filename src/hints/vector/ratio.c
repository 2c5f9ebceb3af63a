// The vector-ratio rule, from MAQAO's analysis of the machine code. A loop of 10 s with a modelled
// speed-up of 4 could save 7.5 s, and is given half of that as its gain.
#include "checks.h"

#include "ovannotate/base/words.h"

#include <math.h>
#include <string.h>

const Rule ratio_rule = {
    .name = "vector-ratio",
    .summary =
        "MAQAO found that a hot loop's machine code makes little use of vector instructions.",
    .description =
        "An experiment folder has MAQAO's analysis of each binary loop: the share of packed "
        "instructions, the share of the vector width in use, and a modelled speed-up if all of it "
        "were vectorized. The rule fires on an innermost loop whose modelled speed-up is 1.5 or "
        "more. The model assumes that all data is in the L1 cache, so the estimated gain is half "
        "of what it promises, and a loop that waits for memory gains less still.",
    .before = "for (int j = 0; j < n; j++)      // 6% packed\n"
              "    force += body[j].mass / distance(body[j].x, x);\n",
    .after = "#pragma omp simd reduction(+ : force)\n"
             "for (int j = 0; j < n; j++)      // one array for each field\n"
             "    force += mass[j] / distance(position[j], x);\n",
};

static const double LEAST_SPEEDUP = 1.5;
// Of the modelled saving, the part that we count on.
static const double CREDIT = 0.5;
enum { MOSTLY_PERCENT = 60, FULLY_PERCENT = 90, NARROW_PERCENT = 60 };

const Vectorization *measured_vectorization(const Hotspots *hotspots, const Site *site)
{
    const Row *hottest = NULL;
    double most = 0;
    ARRAY_EACH (row, &site->rows) {
        double coverage = row_figures(hotspots->profile, *row, site->run)->coverage;
        if ((*row)->kind == ROW_LOOP && coverage > most) {
            most = coverage;
            hottest = *row;
        }
    }
    bool known = hottest && !hottest->has_children && !isnan(hottest->vectorization.ratio);
    return known ? &hottest->vectorization : NULL;
}

Packing packing_of(const Vectorization *measured)
{
    if (!measured || measured->ratio < MOSTLY_PERCENT)
        return PACKED_LITTLE;
    return measured->ratio < FULLY_PERCENT ? PACKED_MOSTLY : PACKED_FULLY;
}

// Whether the flags already ask for the processor's widest vectors.
static bool asks_full_width(const Build *build)
{
    ARRAY_EACH (word, &build->words)
        if (word_in(*word, "-mprefer-vector-width=512 -qopt-zmm-usage=high") ||
            strstr(*word, "+sve"))
            return true;
    return false;
}

bool ratio_check(Arena *arena, const Vectorization *measured, const HotLoop *hot, Hint *hint)
{
    bool is_packed = packing_of(measured) == PACKED_FULLY;
    if (!measured || !(measured->speedup >= LEAST_SPEEDUP) ||
        (is_packed && !(measured->length_use <= NARROW_PERCENT)))
        return false;
    const char *model = arena_printf(
        arena, "MAQAO models %.1fx if fully vectorized, with all data in L1", measured->speedup);
    *hint = (Hint){
        .rule = ratio_rule.name,
        .gain_seconds = CREDIT * hot->site->seconds * (1 - 1 / measured->speedup),
    };
    if (is_packed) {
        hint->brief = arena_printf(arena, "uses %.0f%% of the vector width", measured->length_use);
        hint->evidence = arena_printf(arena, "vectorized, but on %.0f%% of the vector width; %s",
                                      measured->length_use, model);
        // Without a target, vector-flags has the advice that comes first.
        if (!asks_full_width(&hot->build) && (hot->build.has_target || !hot->build.whole))
            hint->advice =
                "try the processor's full width (-mprefer-vector-width=512, Intel's "
                "-qopt-zmm-usage=high, or SVE on Arm), and measure: it can lower the clock";
    } else {
        hint->brief = arena_printf(arena, "%.0f%% vectorized", measured->ratio);
        hint->evidence = arena_printf(arena, "%s of its instructions are packed; %s",
                                      format_percent(arena, measured->ratio), model);
    }
    return true;
}
