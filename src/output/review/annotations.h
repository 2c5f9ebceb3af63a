// An annotation is a diagnostic as a code review service needs it. Every review format lists them.
#pragma once

#include "formats.h"
#include "ovannotate/base/json.h"
#include "ovannotate/base/table.h"
#include "ovannotate/output/diagnostics.h"

typedef struct {
    Diagnostic diagnostic; // its message stands alone, and fits every service
    const char *path;      // from the repository's root
    const char *fingerprint;
    size_t order; // its index in the list
} Annotation;
typedef ARRAY(Annotation) Annotations;

// In reading order, so the hottest come first.
Annotations review_annotations(const Output *output);
// Under --diff, a finding about the whole run matters only if the change touches one of its sites.
bool review_includes(const Output *output, const Hint *finding);
// Whether services are to show it as a warning, rather than as a note.
bool annotation_is_warning(const Annotation *annotation);
