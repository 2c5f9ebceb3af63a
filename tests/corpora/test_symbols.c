// Compiles the corpora, and holds the place of every outlined symbol against the one that binutils
// reads from the debug information.
#include "support.h"

#include "ovannotate/base/files.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name, *path;
    unsigned long address;
    unsigned line;
} Outlined;
typedef ARRAY(Outlined) Symbols;

static Strings lines_of(const char *text)
{
    Strings lines = {0};
    for (const char *end; (end = strchr(text, '\n')); text = end + 1)
        ARRAY_PUSH(arena, &lines, arena_strndup(arena, text, (size_t)(end - text)));
    return lines;
}

// Nothing here is run, so the OpenMP runtime need not be installed. Older binutils misread the file
// numbers of DWARF 5.
static void build(const char *compiler, const char *root, const char *const *sources)
{
    Strings link = strings_of(WORDS(compiler, "-Wl,--unresolved-symbols=ignore-all", "-o", "exec"));
    for (; *sources; sources++) {
        const char *object = arena_printf(arena, "%s.o", path_base_name(*sources));
        RUN(compiler, "-O2", "-gdwarf-4", "-fPIC", "-fopenmp", "-DUSE_OPENMP", "-c",
            path_join(arena, root, *sources), "-o", object);
        ARRAY_PUSH(arena, &link, object);
    }
    ARRAY_PUSH(arena, &link, NULL);
    run_successfully(link.items);
}

// gfortran gives the last line of a continued directive.
static unsigned directive_start(const char *path, unsigned line)
{
    Strings lines = lines_of(read_file(path));
    REQUIRE(line > 1 && line <= lines.count);
    bool continues =
        ends_with(lines.items[line - 2], "&") || strstr(lines.items[line - 1], "$OMP&");
    return line - continues;
}

// A line is "ADDRESS t NAME<tab>PATH:LINE".
static Symbols outlined_symbols(void)
{
    Symbols symbols = {0};
    Strings lines = lines_of(RUN("nm", "--demangle", "--line-numbers", "--defined-only", "exec"));
    ARRAY_EACH (line, &lines) {
        const char *tab = strchr(*line, '\t'), *colon = strrchr(*line, ':');
        bool outlined = strstr(*line, "_omp_fn.") || strstr(*line, "omp_outlined") ||
                        strstr(*line, "omp_task_entry");
        if (!outlined || strstr(*line, "reduction_func"))
            continue;
        REQUIRE(tab && colon > tab);
        char *name;
        Outlined symbol = {.address = strtoul(*line, &name, 16)};
        name += strlen(" t ");
        symbol.name = arena_strndup(arena, name, (size_t)(tab - name));
        symbol.path = path_resolve(arena, arena_strndup(arena, tab + 1, (size_t)(colon - tab - 1)));
        symbol.line = directive_start(symbol.path, (unsigned)strtoul(colon + 1, NULL, 10));
        ARRAY_PUSH(arena, &symbols, symbol);
    }
    return symbols;
}

// Symbol i is on the report's line i + 2. As in MAQAO, namesakes get their address.
static void write_report(const Symbols *symbols)
{
    Text report = {.arena = arena};
    text_add(&report, "Name\tModule\tCoverage run_0 (%)\n");
    ARRAY_EACH (symbol, symbols) {
        int namesakes = 0;
        ARRAY_EACH (other, symbols)
            namesakes += same_string(other->name, symbol->name);
        const char *address = namesakes > 1 ? arena_printf(arena, "#0x%lx", symbol->address) : "";
        text_addf(&report, "○%s%s\texec\t5\n", symbol->name, address);
    }
    // One row can always be placed, without which there would be no result.
    text_addf(&report, "○%s\texec\t1\n", strstr(RUN("nm", "exec"), "MAIN__") ? "MAIN__" : "main");
    write_file("report.txt", text_string(&report));
}

static json_object *site_of_row(json_object *result, size_t line)
{
    for (size_t site = 0; site < JSON_LENGTH(result, "/sites"); site++)
        for (size_t row = 0; row < JSON_LENGTH(result, "/sites/%zu/rows", site); row++)
            if ((size_t)JSON_INT(result, "/sites/%zu/rows/%zu/line", site, row) == line)
                return json_at(result, "/sites/%zu", site);
    return NULL;
}

typedef enum { BY_NAME, BY_BINARY } Evidence;

static void check_places(json_object *result, const Symbols *symbols, Evidence evidence)
{
    for (size_t i = 0; i < symbols->count; i++) {
        const Outlined *symbol = &symbols->items[i];
        json_object *site = site_of_row(result, i + 2);
        // Only gcc's names say which of a function's regions they are.
        bool must_be_found = evidence == BY_BINARY || strstr(symbol->name, "_omp_fn.");
        if (!site && must_be_found)
            test_fail("%s is unplaced", symbol->name);
        if (!site || (!must_be_found && JSON_LENGTH(site, "/candidates") > 0))
            continue;
        const char *path = path_join(arena, JSON_STRING(site, "/root"), JSON_STRING(site, "/path"));
        if (!same_string(path_resolve(arena, path), symbol->path) ||
            (unsigned)JSON_INT(site, "/line") != symbol->line)
            test_fail("%s is at %s:%u, not at %s:%d", symbol->name, symbol->path, symbol->line,
                      path, JSON_INT(site, "/line"));
    }
}

static void check_corpus(const char *corpus, const char *const *compilers, size_t regions,
                         const char *const *sources)
{
    const char *root = project_path(arena_printf(arena, "corpora/%s/src", corpus));
    for (; *compilers; compilers++) {
        build(*compilers, root, sources);
        Symbols symbols = outlined_symbols();
        assert_int_equal(symbols.count, regions);
        write_report(&symbols);
        check_places(OVANNOTATE_JSON("report.txt", "--src", root, "--all", "--no-hints"), &symbols,
                     BY_NAME);
        if (HAVE_LIBDW)
            check_places(OVANNOTATE_JSON("report.txt", "--src", root, "--all", "--no-hints",
                                         "--binary", "exec"),
                         &symbols, BY_BINARY);
    }
}

TEST(sparse)
{
    check_corpus("sparse", WORDS("gcc", "clang"), 9,
                 WORDS("main.c", "linalg/assemble.c", "linalg/matrix.c", "linalg/vector.c",
                       "solver/cg.c", "solver/smoother.c"));
}

TEST(forall)
{
    check_corpus(
        "forall", WORDS("g++", "clang++"), 3,
        WORDS("main.cpp", "kernels/absorb.cpp", "kernels/population.cpp", "kernels/scatter.cpp"));
}

TEST(stencil)
{
    check_corpus("stencil", WORDS("g++", "clang++"), 8,
                 WORDS("main.cpp", "omp/halo.cpp", "omp/step.cpp"));
}

TEST(heat)
{
    check_corpus("heat", WORDS("gfortran"), 4, WORDS("conduction.f90", "edges.f", "heat.f90"));
}

RUN_TESTS(CASE(sparse), CASE(forall), CASE(stencil), CASE(heat))
