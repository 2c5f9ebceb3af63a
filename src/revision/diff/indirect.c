// Finds a change that reaches a site from outside its own lines: through a macro that it uses, or a
// function that was inlined into it.
//
//     threads.h   - #define CHUNK 64
//                 + #define CHUNK 1
//                   #define SCHEDULE schedule(dynamic, CHUNK)
//     k.c           #pragma omp parallel for SCHEDULE        touched through "the macro SCHEDULE"
//
// Only the site's file and the headers that it includes count. A function there is taken for
// inlined when it has no row of its own, and either the site's rows have lines of it, or a loop or
// region of the site calls it.
#include "reading.h"

#include "ovannotate/base/set.h"
#include "ovannotate/base/words.h"
#include "ovannotate/source/preprocessor.h"
#include "ovannotate/source/queries/calls.h"
#include "ovannotate/source/queries/directives.h"
#include "ovannotate/source/queries/tokens.h"

#include <string.h>

// The preprocessor lines of one file.
typedef struct {
    bool done;
    Strings includes;
    Strings names; // of the macros that it defines
    Table texts;   // from each name to a Text with all its definitions
} Scan;

// What the code of one file sees of the change.
typedef struct {
    bool done;
    SourceFiles files; // the file and all that it includes
    Table macros;      // the names of those that expand differently
    CallGraph graph;   // of `files`; empty when the change has none of them
} View;

static void add_definition(Arena *arena, Scan *scan, const PreprocessorLine *line)
{
    Text *text = TABLE_ENTRY(arena, &scan->texts, Text, line->name, strlen(line->name));
    if (!text->arena)
        ARRAY_PUSH(arena, &scan->names, line->name);
    text->arena = arena;
    text_addf(text, "%s\n", line->text ? line->text : "");
}

// Empty for NULL, which stands for a file that did not exist.
static const Scan *scan_of(Diff *diff, SourceFile *file)
{
    Arena *arena = diff->context->arena;
    Scan *scan = TABLE_ENTRY(arena, &diff->scans, Scan, &file, sizeof file);
    if (scan->done || !file || !source_load(diff->context, file))
        return scan;
    scan->done = true;
    const char *start = file->content.bytes + bom_length(file->content);
    PreprocessorScan at = {start, start};
    for (PreprocessorLine line; preprocessor_next_line(arena, &at, &line);) {
        if (line.kind == LINE_INCLUDE)
            ARRAY_PUSH(arena, &scan->includes, line.name);
        else if (line.kind == LINE_DEFINE)
            add_definition(arena, scan, &line);
    }
    return scan;
}

static const char *definition_in(const Scan *scan, const char *name)
{
    const Text *text = table_find_string(&scan->texts, name);
    return text ? text_string(text) : NULL;
}

static SourceFiles file_with_includes(Diff *diff, SourceFile *file)
{
    Arena *arena = diff->context->arena;
    SourceFiles files = {0};
    Table seen = {0};
    set_add(arena, &seen, &file, sizeof file);
    ARRAY_PUSH(arena, &files, file);
    for (size_t i = 0; i < files.count; i++) {
        const Scan *scan = scan_of(diff, files.items[i]);
        ARRAY_EACH (name, &scan->includes) {
            SourceFile *header = tree_resolve_include(diff->working, files.items[i], *name);
            if (header && set_add(arena, &seen, &header, sizeof header))
                ARRAY_PUSH(arena, &files, header);
        }
    }
    return files;
}

// Adds the macros of `one` that `other` lacks or defines differently.
static void add_differing_macros(Arena *arena, Table *macros, const Scan *one, const Scan *other)
{
    ARRAY_EACH (name, &one->names)
        if (!same_string(definition_in(one, *name), definition_in(other, *name)))
            set_add(arena, macros, *name, strlen(*name));
}

static bool mentions_any(const char *text, const Table *names)
{
    while (*text) {
        size_t length = word_length(text);
        if (length && table_find(names, text, length))
            return true;
        text += length ? length : 1;
    }
    return false;
}

// Adds the macros whose definitions use one of the view's. False when there are no more.
static bool add_dependent_macros(Diff *diff, View *view)
{
    bool added = false;
    ARRAY_EACH (file, &view->files) {
        const Scan *scan = scan_of(diff, *file);
        ARRAY_EACH (name, &scan->names)
            if (mentions_any(definition_in(scan, *name), &view->macros))
                added |= set_add(diff->context->arena, &view->macros, *name, strlen(*name));
    }
    return added;
}

static const View *view_of(Diff *diff, SourceFile *file)
{
    Arena *arena = diff->context->arena;
    View *view = TABLE_ENTRY(arena, &diff->views, View, &file, sizeof file);
    if (view->done)
        return view;
    *view = (View){true, file_with_includes(diff, file), .graph = {diff->context, diff->working}};
    bool changed = false;
    ARRAY_EACH (each, &view->files) {
        if (!change_of(&diff->changes, *each))
            continue;
        const Scan *now = scan_of(diff, *each),
                   *then = scan_of(diff, diff_earlier_file(diff, *each));
        add_differing_macros(arena, &view->macros, now, then);
        add_differing_macros(arena, &view->macros, then, now);
        changed = true;
    }
    if (changed)
        call_graph_add(&view->graph, &view->files);
    while (changed)
        changed = add_dependent_macros(diff, view);
    return view;
}

typedef struct {
    Diff *diff;
    const View *view;
    const Site *site;
    Table visited; // functions
} Search;

// Whether the line's code is the site's own. A function's rows have none of its regions' time.
static bool runs_in_site(const Search *search, unsigned line)
{
    const Site *site = search->site;
    return site_hotspot(site)->kind == SITE_FUNCTION
               ? outlined_around(outline_construct_at(site->file->outline, line)) ==
                     outlined_around(site->construct)
               : diff_is_own_line(search->diff, site, line);
}

// The first changed macro among the tokens of the range, or NULL. With `own`, the range is the
// site's, and the regions inside it are left out.
static const char *changed_macro(const Search *search, const SourceFile *file, Range range,
                                 bool own)
{
    Tokens tokens = tokens_of(file, range);
    for (const Token *token = tokens.first; token < tokens.end; token++) {
        Bytes text = token_text(file, token);
        if (table_find(&search->view->macros, text.bytes, text.length) &&
            (!own || runs_in_site(search, source_position(file, token->offset).line)))
            return arena_printf(search->diff->context->arena, "the macro %.*s", (int)text.length,
                                text.bytes);
    }
    return NULL;
}

// Whether its code differs in more than comments and layout.
static bool is_edited(Diff *diff, const Construct *function)
{
    if (!change_of(&diff->changes, function->file))
        return false;
    const Construct *before = diff_predecessor(diff, function);
    return !before || lineage_edited(diff->lineage, before, function);
}

static const char *cause_in_callees(Search *search, const char *name, unsigned depth);

// What changed in an inlined function, or in those that it calls.
static const char *cause_in_function(Search *search, const Construct *function, unsigned depth)
{
    Arena *arena = search->diff->context->arena;
    if (table_find(&search->diff->hotspots, &function, sizeof function) ||
        !set_add(arena, &search->visited, &function, sizeof function))
        return NULL;
    if (is_edited(search->diff, function))
        return arena_printf(arena, "the inlined function %s",
                            construct_qualified_name(arena, function));
    const char *cause = changed_macro(search, function->file, function->range, false);
    for (size_t i = 0; !cause && i < function->calls.count; i++)
        cause = cause_in_callees(search, function->calls.items[i].name, depth + 1);
    return cause;
}

static const char *cause_in_callees(Search *search, const char *name, unsigned depth)
{
    Constructs callees = functions_named(&search->view->graph, name);
    const char *cause = NULL;
    for (size_t i = 0; !cause && depth < MOST_NESTING && i < callees.count; i++)
        cause = cause_in_function(search, callees.items[i], depth);
    return cause;
}

// Whether a loop or region of the site makes the call. A function that is called once, and has no
// row, is more likely cold than inlined.
static bool is_repeated_call(const Search *search, const Call *call)
{
    const Site *site = search->site;
    unsigned line = call->range.start.line;
    return construct_holds_line(site->construct, line) && runs_in_site(search, line) &&
           (site->kind != SITE_FUNCTION ||
            construct_enclosing(outline_construct_at(site->file->outline, line), CONSTRUCT_LOOP));
}

static const char *cause_in_calls(Search *search, const Construct *function)
{
    const char *cause = NULL;
    for (size_t i = 0; function && !cause && i < function->calls.count; i++)
        if (is_repeated_call(search, &function->calls.items[i]))
            cause = cause_in_callees(search, function->calls.items[i].name, 0);
    return cause;
}

// The report names lines of inlined code, also of operators, which are called without their names.
// Those lines are the profiled text's, so the function is looked up before the change.
static const char *cause_in_span(Search *search, const Span *span)
{
    Diff *diff = search->diff;
    const char *cause = NULL;
    ARRAY_EACH (file, &search->view->files) {
        SourceFile *then = diff_earlier_file(diff, *file);
        if (cause || *file == search->site->file || !then || !change_of(&diff->changes, *file) ||
            !same_string(path_base_name(then->path), path_base_name(span->path)))
            continue;
        outline_files(diff->context, diff->base->tree, &(SourceFiles){&then, 1});
        const Construct *before = construct_enclosing(
            outline_construct_at(then->outline, span->first_line), CONSTRUCT_FUNCTION);
        const Construct *function = before ? lineage_successor(diff->lineage, before) : NULL;
        cause = function ? cause_in_function(search, function, 0) : NULL;
    }
    return cause;
}

const char *diff_indirect_cause(Diff *diff, const Site *site)
{
    Arena *arena = diff->context->arena;
    Search search = {diff, view_of(diff, site->file), site};
    const Construct *function = construct_enclosing(site->construct, CONSTRUCT_FUNCTION);
    set_add(arena, &search.visited, &function, sizeof function);
    const char *cause = changed_macro(&search, site->file, site->range, true);
    cause = cause ? cause : cause_in_calls(&search, function);
    ARRAY_EACH (row, &site->rows)
        ARRAY_EACH (span, &(*row)->spans)
            cause = cause ? cause : cause_in_span(&search, span);
    return cause;
}
