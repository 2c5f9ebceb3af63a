// An experiment folder. Form feeds split the input into its files; an empty part is a missing file.
#include "ovannotate/base/arena.h"
#include "profile_input.h"

#include <string.h>

static const char *const names[] = {
    "RESULTS/app_one_html/fcts_and_loops.html",
    "RESULTS/app_one_html/loops_index.html",
    "RESULTS/app_one_html/loops.html",
    "shared/lprof_npsu_run_0/lprof_functions.csv",
    "shared/lprof_npsu_run_0/lprof_loops.csv",
    "shared/lprof_npsu_run_0/lprof_categorization.csv",
    "shared/lprof_npsu_run_0/lprof_functions_n1_70_70.csv",
    "static_data/hierarchy/fct_app_5.json",
    "static_data/cqa/app_2_cqa.csv",
    "static_data/sources/compilation_options.csv",
    "OTTER/input_manifest.csv",
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const uint8_t *end = memchr(data, '\f', size);
        size_t length = end ? (size_t)(end - data) : size;
        if (length)
            input_write(names[i], data, length);
        else
            input_remove(names[i]);
        length += end != NULL;
        data += length;
        size -= length;
    }
    input_check(".");
    return 0;
}
