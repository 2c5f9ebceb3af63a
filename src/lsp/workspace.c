// Loads the reports, gives each file with shown sites a Document, and finds those sites in the
// documents' current text.
#include "workspace.h"

#include "ovannotate/output/diagnostics.h"
#include "ovannotate/output/positions.h"
#include "watch.h"

#include "ovannotate/driver/analysis.h"
#include "ovannotate/output/escape.h"

#include <malloc.h>
#include <string.h>

static void load_destroy(Load *load)
{
    if (load)
        arena_destroy(load->context.arena);
}

void workspace_destroy(Workspace *workspace)
{
    ARRAY_EACH (document, &workspace->documents)
        document_destroy(*document);
    load_destroy(workspace->load);
    load_destroy(workspace->failure);
    json_object_put(workspace->settings.client);
    arena_destroy(workspace->arena);
}

static const char *resolved(Arena *arena, const char *path)
{
    const char *real = path_resolve(arena, path);
    return real ? real : path;
}

// The URI of a file as the editor would spell it. If the workspace's folder is a symbolic link, the
// URI goes through that link, since editors take two spellings for two files.
static const char *workspace_uri(Arena *arena, const Workspace *workspace, const char *real_path)
{
    ARRAY_EACH (folder, &workspace->settings.folders) {
        const char *prefix = path_join(arena, resolved(arena, *folder), "");
        if (starts_with(real_path, prefix))
            return path_to_uri(arena, path_join(arena, *folder, real_path + strlen(prefix)));
    }
    return path_to_uri(arena, real_path);
}

Document *workspace_find(Arena *scratch, const Workspace *workspace, const char *path)
{
    path = resolved(scratch, path);
    ARRAY_EACH (document, &workspace->documents)
        if (same_string((*document)->path, path))
            return *document;
    return NULL;
}

Document *workspace_document(Arena *scratch, Workspace *workspace, const char *path)
{
    Document *document = workspace_find(scratch, workspace, path);
    if (!document) {
        path = resolved(scratch, path);
        document = document_create(path, workspace_uri(scratch, workspace, path));
        ARRAY_PUSH(workspace->arena, &workspace->documents, document);
    }
    return document;
}

void workspace_prune(Workspace *workspace)
{
    size_t kept = 0;
    ARRAY_EACH (entry, &workspace->documents) {
        Document *document = *entry;
        if (document->open || document->profiled_arena || document->published)
            workspace->documents.items[kept++] = document;
        else
            document_destroy(document);
    }
    workspace->documents.count = kept;
}

// For a reload of unchanged reports, as after a change of settings. Their line numbers still refer
// to the text that they were first placed on, so the tree gets that text and not what was saved
// since.
static void keep_profiled_texts(Arena *arena, const Hotspots *earlier, Tree *tree)
{
    Table texts = {0};
    ARRAY_EACH (site, &earlier->sites)
        *table_slot_string(arena, &texts, (*site)->file->location) = &(*site)->file->content;
    ARRAY_EACH (file, tree_files(tree)) {
        const Bytes *text = table_find_string(&texts, (*file)->location);
        if (text && text->bytes)
            (*file)->content =
                (Bytes){arena_strndup(arena, text->bytes, text->length), text->length};
    }
}

static bool analyse(Load *load, const Load *earlier)
{
    Context *context = &load->context;
    context->jobs = load->options.jobs;
    Tree *tree = tree_open(context, &load->options.tree);
    if (!tree)
        return false;
    if (earlier && earlier->stamp == load->stamp)
        keep_profiled_texts(context->arena, earlier->hotspots, tree);
    load->hotspots = analysis_run(context, &load->options, tree);
    if (load->hotspots)
        load->diagnostics = diagnostics_list(context->arena, load->hotspots);
    return load->hotspots;
}

// The file's document, which is given the text that the sites were placed on.
static Document *profiled_document(Arena *scratch, Workspace *workspace, const SourceFile *file)
{
    Document *document = workspace_document(scratch, workspace, file->location);
    if (!document->open)
        document_read(document);
    document_set_profiled(document, file->content);
    return document;
}

// Makes `load` the one that is shown, and updates the documents. NULL shows nothing.
static void show(Workspace *workspace, Load *load)
{
    Arena *scratch = arena_create();
    Table marked = {0};
    for (size_t i = 0; load && i < load->hotspots->sites.count; i++) {
        const Site *site = load->hotspots->sites.items[i];
        if (!site->shown || table_find_string(&load->documents, site->file->location))
            continue;
        Document *document = profiled_document(scratch, workspace, site->file);
        *table_slot_string(load->context.arena, &load->documents, site->file->location) = document;
        *table_slot_string(scratch, &marked, document->path) = document;
    }
    ARRAY_EACH (document, &workspace->documents)
        if (!table_find_string(&marked, (*document)->path))
            document_set_profiled(*document, (Bytes){0});
    arena_destroy(scratch);
    load_destroy(workspace->load);
    workspace->load = load;
}

// Works out the options and the stamp. On failure, the error is in the load's context.
static Load *load_prepare(const Workspace *workspace)
{
    Arena *arena = arena_create();
    Load *load = ARENA_NEW(arena, Load);
    load->context.arena = arena;
    settings_options(&load->context, &workspace->settings, &load->options);
    load->stamp = reports_stamp(arena, &load->options.reports);
    return load;
}

void workspace_load(Workspace *workspace)
{
    Load *load = load_prepare(workspace);
    workspace->needs_load = false;
    workspace->tried_stamp = workspace->seen_stamp = load->stamp;
    load_destroy(workspace->failure);
    workspace->failure = NULL;
    if (!load->context.error.cause && !load->options.reports.count) {
        load_destroy(load);
        show(workspace, NULL);
    } else if (!load->context.error.cause && analyse(load, workspace->load)) {
        show(workspace, load);
    } else {
        workspace->failure = load;
    }
#ifdef __GLIBC__
    // Parsing needs far more memory than the result, and glibc would not give it back by itself.
    malloc_trim(0);
#endif
}

void workspace_poll(Workspace *workspace)
{
    Load *probe = load_prepare(workspace);
    // A report that changed since the last poll may still be being written.
    if (probe->stamp != workspace->tried_stamp && probe->stamp == workspace->seen_stamp)
        workspace->needs_load = true;
    workspace->seen_stamp = probe->stamp;
    load_destroy(probe);

    ARRAY_EACH (document, &workspace->documents)
        if (!(*document)->open && (*document)->stamp != file_stamp((*document)->path))
            document_read(*document);
}

// Positions in a source file as offsets in its document, which has no byte order mark.
static Extent profiled_extent(const SourceFile *file, Position start, Position end)
{
    size_t bom = bom_length(file->content);
    return (Extent){start.offset > bom ? start.offset - bom : 0,
                    end.offset > bom ? end.offset - bom : 0};
}

Document *site_document(const Workspace *workspace, const Site *site)
{
    return table_find_string(&workspace->load->documents, site->file->location);
}

Extent marker_part(const Marker *marker, Range range)
{
    return follow_part(document_line_map(marker->document), &marker->followed,
                       profiled_extent(marker->site->file, range.start, range.end));
}

Marker marker_of(const Workspace *workspace, const Site *site)
{
    Marker marker = {site, site_document(workspace, site)};
    marker.followed =
        follow_construct(document_line_map(marker.document),
                         profiled_extent(site->file, site->header.start, site->range.end));
    if (marker.followed.state != FOLLOW_GONE)
        marker.header = marker_part(&marker, range_first_line(site->file, site->header));
    return marker;
}
