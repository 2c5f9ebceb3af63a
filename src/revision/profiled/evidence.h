// What a report tells about the text that it was made from.
#pragma once

#include "ovannotate/base/table.h"
#include "ovannotate/model/place.h"
#include "ovannotate/read/excerpts.h"

#include <time.h>

typedef struct {
    Context *context;
    struct timespec written; // 0 when the report is no file
    Table rows;              // from a base name to the Rows with lines in such a file
    Excerpts excerpts;
    Table quoted;    // from a working file to its Excerpt
    Table concerned; // the working files that rows name or were placed in, and their headers
    Table placed_in;
    bool lacks_a_file; // an unplaced row names a file that the working tree does not have
} Evidence;

Evidence evidence_gather(Context *context, const Profile *profile, size_t report,
                         const Place *places, const Tree *working);
// Whether a row names a file of this base name.
bool evidence_names(const Evidence *evidence, const SourceFile *file);
bool evidence_concerns(const Evidence *evidence, const SourceFile *now);
// Whether the file or folder was written or removed after the report.
bool evidence_is_older(const Evidence *evidence, const char *path);
// What the experiment quotes of a working file, or NULL.
const Excerpt *evidence_excerpt(const Evidence *evidence, const SourceFile *now);
// How well the loops' lines fit a file of `tree`. It only compares two texts of one file.
long evidence_fit(const Evidence *evidence, Tree *tree, SourceFile *file);
