// Reads the preprocessor lines of a file and of all that it includes, each header once. It records
// in the tree what each header includes and defines: after `#define EACH(i) for (...)` in loops.h,
// tree->macros maps "EACH" to that text, for macros.c to find.
#include "headers.h"

#include "c.h"

#include <string.h>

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

// The tree keeps, for each first letter, a bit for each length that some macro's name has. That
// rules out most identifiers without a hash lookup.
static uint64_t length_bit(size_t length)
{
    return (uint64_t)1 << length % 64;
}

bool may_be_macro(const Tree *tree, const char *name, size_t length)
{
    return tree->macro_lengths[(uint8_t)*name] & length_bit(length);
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

static void add_definition(Scan *scan, const Header *header, const PreprocessorLine *line,
                           uint32_t arm)
{
    const char *name = line->name;
    size_t length = strlen(name);
    scan->tree->macro_lengths[(uint8_t)*name] |= length_bit(length);
    if (!header->is_included)
        return;
    void **slot = table_slot(scan->arena, &scan->tree->macros, name, length);
    MacroDefinition *definition = ARENA_NEW(scan->arena, MacroDefinition);
    *definition = (MacroDefinition){arena_strdup(scan->arena, line->text), header->file, arm,
                                    scan->definitions++, *slot};
    *slot = definition;
}

static void read_line(Scan *scan, Header *header, const PreprocessorLine *line, uint32_t arm)
{
    if (line->kind == LINE_DEFINE) {
        add_definition(scan, header, line, arm);
    } else if (line->kind == LINE_INCLUDE) {
        const SourceFile *included = tree_resolve_include(scan->tree, header->file, line->name);
        if (included)
            ARRAY_PUSH(scan->arena, &header->includes, enqueue(scan, included, true));
    } else if (line->kind == LINE_OPENMP && !header->directive) {
        header->directive = arena_strdup(scan->arena, line->text);
    }
}

static void read_header(Scan *scan, Header *header, const char *text)
{
    Conditionals conditionals = conditionals_create(scan->scratch, scan->scratch);
    PreprocessorScan lines = {text, text};
    for (bool more = true; more;) {
        PreprocessorLine line;
        more = preprocessor_next_line(scan->scratch, &lines, &line);
        // A pragma that a statement follows belongs to that statement, and not to the includer.
        if (lines.passed_statement)
            header->directive = NULL;
        if (more && !conditionals_read(&conditionals, &line, 1) &&
            !conditionals_in_dead_code(&conditionals))
            read_line(scan, header, &line, conditionals_arm(&conditionals));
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
