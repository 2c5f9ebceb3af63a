// Questions about the result of an analysis.
#include "ovannotate/model/hotspots.h"

size_t unplaced_run(const Hotspots *hotspots, const Row *row)
{
    const Profile *profile = hotspots->profile;
    size_t best = hotspots->run;
    double most = -1;
    bool any_run = profile->kind == REPORT_COMPARISON && !hotspots->run_chosen;
    for (size_t run = 0; any_run && run < profile->runs.count; run++) {
        double share = figures_share(row_figures(profile, row, run), &profile->runs.items[run]);
        if (share > most) {
            best = run;
            most = share;
        }
    }
    return best;
}
