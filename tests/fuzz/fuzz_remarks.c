// Reads the input as a compiler's text and as an optimization record.
#include "fuzz.h"

#include "ovannotate/base/text.h"
#include "ovannotate/toolchain/remarks.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena *arena = arena_create();
    Bytes content = {arena_strndup(arena, (const char *)data, size), size};
    Remarks remarks = {0};
    Problem problem = {0};
    remarks_parse_text(arena, content, &remarks);
    if (!remarks_parse_yaml(arena, content, &remarks, &problem) && !problem.cause)
        abort();
    // A remark has a place, and its text can go into a hint as it is.
    ARRAY_EACH (remark, &remarks)
        if (!remark->path || !remark->line || strpbrk(remark->text, "\n\r\x1b") ||
            !same_string(remark->text, valid_utf8(arena, remark->text, strlen(remark->text))))
            abort();
    arena_destroy(arena);
    return 0;
}
