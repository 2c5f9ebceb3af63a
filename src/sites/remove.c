// Removes a site, and moves its time from the placed to the unplaced total.
#include "ovannotate/sites/sites.h"

#include <math.h>

static void unplace_rows(Context *context, Hotspots *hotspots, const Site *site,
                         UnplacedReason reason, const char *detail)
{
    ARRAY_EACH (row, &site->rows) {
        ARRAY_PUSH(context->arena, &hotspots->unplaced,
                   (Unplaced){.row = *row, .reason = reason, .detail = detail});
        for (size_t run = 0; !site->parent && run < hotspots->profile->runs.count; run++) {
            double coverage = fmax(0, row_figures(hotspots->profile, *row, run)->coverage);
            hotspots->accounting[run].placed = fmax(0, hotspots->accounting[run].placed - coverage);
            hotspots->accounting[run].unplaced += coverage;
        }
    }
    ARRAY_EACH (child, &site->children)
        unplace_rows(context, hotspots, *child, reason, detail);
}

static int by_row(const void *a, const void *b)
{
    return COMPARE(((const Unplaced *)a)->row->index, ((const Unplaced *)b)->row->index);
}

void site_remove(Context *context, Hotspots *hotspots, Site *site, UnplacedReason reason,
                 const char *detail)
{
    Sites *siblings = site->parent ? &site->parent->children : &hotspots->ranked;
    ARRAY_KEEP(sibling, siblings, *sibling != site);
    unplace_rows(context, hotspots, site, reason, detail);
    ARRAY_SORT(&hotspots->unplaced, by_row);
}
