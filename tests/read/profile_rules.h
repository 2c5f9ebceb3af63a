#pragma once

#include "ovannotate/model/profile.h"

// The first promise of profile.h that the profile breaks, or NULL.
const char *profile_broken_rule(const Profile *profile);
