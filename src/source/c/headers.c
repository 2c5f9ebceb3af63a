#include "headers.h"

#include "c.h"
#include "ovannotate/base/words.h"

typedef struct {
    Arena *arena, *scratch;
    Tree *tree;
    ARRAY(Header *) queue;
    uint32_t definitions;
} Scan;

const Header *header_of(const Tree *tree, const SourceFile *file)
{
    return table_find(&tree->headers, &file, sizeof file);
}

static uint64_t length_bit(size_t length)
{
    return (uint64_t)1 << length % 64;
}

bool may_be_macro(const Tree *tree, const char *name, size_t length)
{
    return tree->macro_lengths[(uint8_t)*name] & length_bit(length);
}

const char *openmp_pragma(const char *text)
{
    const char *pragma = after_word(text, "pragma");
    return pragma ? after_word(pragma, "omp") : NULL;
}

static Header *enqueue(Scan *scan, const SourceFile *file, bool is_included)
{
    void **slot = table_slot(scan->arena, &scan->tree->headers, &file, sizeof file);
    Header *header = *slot;
    if (header && (header->is_included || !is_included))
        return header;
    if (!header)
        header = *slot = ARENA_NEW(scan->arena, Header);
    *header = (Header){.file = file, .is_included = is_included};
    ARRAY_PUSH(scan->arena, &scan->queue, header);
    return header;
}

static void add_definition(Scan *scan, const Header *header, const char *name, uint32_t arm)
{
    size_t length = word_length(name);
    scan->tree->macro_lengths[(uint8_t)*name] |= length_bit(length);
    if (!header->is_included)
        return;
    void **slot = table_slot(scan->arena, &scan->tree->macros, name, length);
    MacroDefinition *definition = ARENA_NEW(scan->arena, MacroDefinition);
    *definition = (MacroDefinition){arena_strdup(scan->arena, name + length), header->file, arm,
                                    scan->definitions++, *slot};
    *slot = definition;
}

static void read_line(Scan *scan, Header *header, const char *text, uint32_t arm)
{
    const char *rest;
    if ((rest = after_word(text, "define"))) {
        add_definition(scan, header, rest, arm);
    } else if ((rest = included_name(scan->scratch, text))) {
        const SourceFile *included = tree_resolve_include(scan->tree, header->file, rest);
        if (included)
            ARRAY_PUSH(scan->arena, &header->includes, enqueue(scan, included, true));
    } else if ((rest = openmp_pragma(text)) && !header->directive) {
        header->directive = arena_strdup(scan->arena, rest);
    }
}

static bool starts_line(const char *start, const char *at)
{
    while (at > start && is_blank(at[-1]))
        at--;
    return at == start || is_line_end(at[-1]);
}

static void read_header(Scan *scan, Header *header, const char *start)
{
    Conditionals conditionals = conditionals_create(scan->scratch, scan->scratch);
    for (const char *at = start; (at = strpbrk(at, header->directive ? "#/\";" : "#/\""));) {
        if (*at == '#' && starts_line(start, at)) {
            const char *text = read_preprocessor_line(scan->scratch, &at);
            if (!conditionals_read(&conditionals, text, 1) &&
                !conditionals_in_dead_code(&conditionals))
                read_line(scan, header, text, conditionals_arm(&conditionals));
        } else if (starts_with(at, "/*")) {
            if (!(at = strstr(at + 2, "*/")))
                break;
            at += 2;
        } else if (starts_with(at, "//")) {
            at += strcspn(at, "\r\n");
        } else {
            if (*at == ';')
                header->directive = NULL;
            at = *at == '"' ? skip_quoted(at) : at + 1;
        }
    }
}

void headers_scan(Arena *arena, Tree *tree, const SourceFile *file)
{
    Scan scan = {.arena = arena, .scratch = arena_create(), .tree = tree};
    enqueue(&scan, file, false);
    for (size_t i = 0; i < scan.queue.count; i++) {
        Header *header = scan.queue.items[i];
        Bytes content;
        if (source_peek(scan.scratch, header->file, &content))
            read_header(&scan, header, content.bytes + bom_length(content));
    }
    arena_destroy(scan.scratch);
}
