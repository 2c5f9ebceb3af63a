// Turns the diagnostics into annotations: adds the path and fingerprint, and shortens the message.
#include "annotations.h"

#include "fingerprints.h"
#include "ovannotate/output/diagnostics.h"
#include "ovannotate/output/positions.h"
#include "ovannotate/output/site_text.h"
#include "text/hint_text.h"

#include <string.h>

// Below GitHub's 4,096, even if each character takes two UTF-16 units.
enum { LONGEST_MESSAGE = 2000 };

bool review_includes(const Output *output, const Hint *finding)
{
    return !output->options->only_touched || first_shown_site(finding);
}

Annotations review_annotations(const Output *output)
{
    Arena *arena = output->context->arena;
    const char **sites = site_fingerprints(output);
    Diagnostics diagnostics = diagnostics_standalone(arena, output->hotspots);
    Annotations annotations = {0};
    Table paths = {0}, taken = {0};
    ARRAY_EACH (diagnostic, &diagnostics) {
        const Site *site = diagnostic->site;
        bool whole_run = diagnostic->kind == DIAGNOSTIC_WHOLE_RUN;
        if (whole_run && !review_includes(output, diagnostic->hint))
            continue;
        // Every annotation of a site goes on the same changed line, its hints included.
        if (output->options->only_touched)
            diagnostic->range = site_anchor(site);
        diagnostic->message =
            one_line(arena, diagnostic->message, strlen(diagnostic->message), LONGEST_MESSAGE);
        const char *identity =
            arena_printf(arena, "%s\n%s\n", diagnostic->rule, whole_run ? "" : sites[site->id]);
        ARRAY_PUSH(arena, &annotations,
                   (Annotation){*diagnostic, repository_path(output->context, &paths, site->file),
                                fingerprint_take(arena, &taken, identity), annotations.count});
    }
    return annotations;
}

bool annotation_is_warning(const Annotation *annotation)
{
    return site_heat(annotation->diagnostic.site) >= HEAT_HOT;
}
