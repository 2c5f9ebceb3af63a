// The same bytes as free form and as fixed form.
#include "outline_input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    outline_input((const char *const[]){"a.F90", "a.F", NULL}, data, size);
    return 0;
}
