#include "support.h"

#include "ovannotate/symbols/binary.h"

TEST(says_what_to_install)
{
    assert_null(binary_open(context, ovannotate_path()));
    assert_contains(context->error.cause, "libdw-dev");
}

RUN_TESTS(CASE(says_what_to_install))
