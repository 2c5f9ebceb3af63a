// Questions about a profile's rows and runs.
#include "ovannotate/model/profile.h"

#include <math.h>

static const Figures absent = {NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, {0}};

Figures figures_absent(void)
{
    return absent;
}

bool figures_present(const Figures *figures)
{
    return !isnan(figures->coverage);
}

const Figures *row_figures(const Profile *profile, const Row *row, size_t run)
{
    const Report *report = &profile->reports.items[row->report];
    bool own = run >= report->first_run && run - report->first_run < report->run_count;
    return own ? &row->figures[run - report->first_run] : &absent;
}

double row_weight(const Profile *profile, const Row *row)
{
    const Report *report = &profile->reports.items[row->report];
    double weight = 0;
    for (size_t run = report->first_run; run < report->first_run + report->run_count; run++)
        weight += fmax(0, row_figures(profile, row, run)->coverage);
    return weight;
}

bool rows_share_a_run(const Profile *profile, const Row *a, const Row *b)
{
    const Report *report = &profile->reports.items[a->report];
    for (size_t run = report->first_run; run < report->first_run + report->run_count; run++)
        if (figures_present(row_figures(profile, a, run)) &&
            figures_present(row_figures(profile, b, run)))
            return true;
    return false;
}

bool run_is_representative(const Profile *profile, size_t run)
{
    const Report *report = &profile->reports.items[profile->runs.items[run].report];
    size_t largest = report->first_run;
    for (size_t i = largest; i < report->first_run + report->run_count; i++)
        if (!(profile->runs.items[i].threads < profile->runs.items[largest].threads))
            largest = i;
    return report->kind != REPORT_SCALABILITY || run == largest;
}
