// One file: a text table, a page, one of LProf's tables or a hotspots.json.
#include "profile_input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    input_write("report", data, size);
    input_check("report");
    return 0;
}
