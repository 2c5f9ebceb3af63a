// One perf.data, through the reader, the samples stage and the sites. Its binaries are not there.
#include "profile_input.h"

#include "../read/profile_rules.h"
#include "ovannotate/read/read.h"
#include "ovannotate/samples/samples.h"
#include "ovannotate/sites/sites.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    input_write("perf.data", data, size);
    Context context = {.arena = arena_create()};
    const char *path = input_path("perf.data");
    Profile *profile = profile_read(&context, &(Strings){&path, 1});
    if (!profile == !context.error.cause)
        abort();
    Tree *tree = tree_create(&context, &(TreeOptions){0});
    Place *places = NULL;
    if (profile && profile->runs.items[0].samples &&
        samples_place(&context, &(SampleOptions){&(Strings){0}}, profile, tree, &places) &&
        (profile_broken_rule(profile) || !sites_build(&context, profile, tree, places, NULL)))
        abort();
    arena_destroy(context.arena);
    return 0;
}
