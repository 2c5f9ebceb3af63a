// The table of the formats that --format takes.
#include "formats.h"

static const Writer writers[] = {
    {"terminal", write_terminal, true}, {"quickfix", write_quickfix},
    {"json", write_json, true},         {"html", write_html, true},
    {"markdown", write_markdown, true}, {"sarif", write_sarif, true},
    {"github", write_github},           {"gitlab", write_gitlab},
    {"rdjson", write_rdjson, true},     {"patch", write_patch, true},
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
