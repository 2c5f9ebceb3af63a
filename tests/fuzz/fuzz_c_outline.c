// A C++ file, and the same bytes as a header that it may include.
#include "outline_input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    outline_input((const char *const[]){"a.cpp", "a.h", NULL}, data, size);
    return 0;
}
