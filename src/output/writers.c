#include "writers.h"

static const Writer writers[] = {
    {"terminal", write_terminal},
    {"quickfix", write_quickfix},
    {"json", write_json},
};

size_t writer_count(void)
{
    return COUNT_OF(writers);
}

const Writer *writer_at(size_t index)
{
    return &writers[index];
}

const Writer *writer_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(writers); i++)
        if (same_string(writers[i].name, name))
            return &writers[i];
    return NULL;
}

uint64_t checksum(Bytes content)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < content.length; i++)
        hash = (hash ^ (unsigned char)content.bytes[i]) * 0x100000001b3;
    return hash;
}
