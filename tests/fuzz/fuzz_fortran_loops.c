// The same bytes as free form and as fixed form, through the front end, the facts and the trace.
#include "fuzz.h"

#include "../source/outline_rules.h"
#include "ovannotate/loops/loops.h"
#include "ovannotate/loops/trace.h"

#include <stdio.h>
#include <stdlib.h>

static void require(bool holds, const SourceLoop *source, const char *fault)
{
    if (holds)
        return;
    fprintf(stderr, "%s:%u: %s\n", source->loop->file->path, source->loop->header.start.line,
            fault);
    abort();
}

static void check_offsets(const SourceLoop *source, const Node *node)
{
    require(node->start <= node->end && node->end <= source->loop->file->content.length, source,
            "a node lies outside the file");
    ARRAY_EACH (operand, &node->operands)
        if (*operand)
            check_offsets(source, *operand);
}

static void check_loop(Loops *loops, const SourceLoop *source)
{
    require(!source->syntax.loop != !source->obstacle && !source->obstacle == !source->detail,
            source, "a loop needs either syntax or a reason");
    if (!source->syntax.loop)
        return;
    check_offsets(source, source->syntax.loop);
    Arena *scratch = arena_create();
    iterations_describe(scratch, source->loop->file,
                        nest_facts(scratch, &source->syntax, loops_surroundings(loops, source)));
    trace_loop(scratch, &source->syntax);
    arena_destroy(scratch);
}

// Each procedure is a hotspot without loop rows, so that all of its loops are parsed.
static void add_sites(Arena *arena, Hotspots *hotspots, SourceFile *file)
{
    ARRAY_EACH (construct, &file->outline->constructs) {
        if ((*construct)->kind != CONSTRUCT_FUNCTION)
            continue;
        Site *site = ARENA_NEW(arena, Site);
        *site = (Site){.kind = SITE_FUNCTION,
                       .file = file,
                       .construct = *construct,
                       .percent = 1,
                       .shown = true};
        ARRAY_PUSH(arena, &hotspots->sites, site);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Context run = {.arena = arena_create(), .jobs = 1};
    Tree *tree = tree_create(&run, &(TreeOptions){0});
    add_file_in_memory(&run, tree, "a.F90", (const char *)data, size);
    add_file_in_memory(&run, tree, "a.F", (const char *)data, size);
    outline_files(&run, tree, tree_files(tree));
    Hotspots hotspots = {.tree = tree};
    ARRAY_EACH (file, tree_files(tree))
        add_sites(run.arena, &hotspots, *file);
    Loops *loops = loops_analyse(&run, toolchain_open(&run, &(BuildOptions){0}, tree), &hotspots);
    ARRAY_EACH (source, &loops->sources)
        check_loop(loops, *source);
    arena_destroy(run.arena);
    return 0;
}
