// Git: placing a report on an earlier revision, and keeping to what a change touches.
#pragma once

#include "ovannotate/hotspots.h"

// Like hotspots_locate, on the sources of --profiled-at; the sites are then carried to `tree`.
Hotspots *revision_locate(Context *context, const Options *options, const Profile *profile,
                          Tree *tree);
// Hides what --diff does not touch, and narrows each remaining site's header to a changed line.
// It comes after selection and hints. False on failure.
bool revision_keep_touched(Context *context, const Options *options, Hotspots *hotspots);

// The file's path from the root of the repository that holds its --src, with links resolved, as
// review services want it. Outside a repository, its path from the current folder. Runs no git.
const char *revision_repository_path(Context *context, const SourceFile *file);
