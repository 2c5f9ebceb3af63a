// Finds the tree's file for a path of the debug information, and the text that was compiled. Where
// that text is known and differs, lines are looked up in it, and constructs are followed from
// there.
#include "sampling.h"

#include "ovannotate/base/set.h"
#include "ovannotate/base/words.h"

#include <ctype.h>
#include <string.h>

// Takes the first line off the text, and returns it without the space at its end.
static Bytes take_line(Bytes *text)
{
    Bytes line = {text->bytes, 0};
    while (line.length < text->length && !is_line_end(line.bytes[line.length]))
        line.length++;
    line.length += text->length - line.length >= 2 && starts_with(line.bytes + line.length, "\r\n");
    line.length += line.length < text->length;
    *text = (Bytes){text->bytes + line.length, text->length - line.length};
    while (line.length && isspace((unsigned char)line.bytes[line.length - 1]))
        line.length--;
    return line;
}

// A checkout with other line ends has every token at the same line and column.
static bool same_lines(Bytes a, Bytes b)
{
    if (a.length && a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0)
        return true;
    while (a.length || b.length) {
        Bytes left = take_line(&a), right = take_line(&b);
        if (left.length != right.length || memcmp(left.bytes, right.bytes, left.length) != 0)
            return false;
    }
    return true;
}

// Without "." and "..": a compiler records "build/../src/a.c".
static const char *normal_path(Arena *arena, const char *path)
{
    Strings parts = {0};
    for (char *rest = arena_strdup(arena, path), *part; (part = strsep(&rest, "/"));) {
        if (same_string(part, "..") && parts.count > 1)
            parts.count--;
        else if (!parts.count || (*part && !same_string(part, ".")))
            ARRAY_PUSH(arena, &parts, part);
    }
    return join_strings(arena, &parts, "/");
}

static size_t count_components(const char *path)
{
    return path_shared_suffix(path, path);
}

bool is_system_header(const char *path)
{
    return starts_with(path, "/usr/include/") || starts_with(path, "/usr/lib/") ||
           strstr(path, "/include/c++/");
}

// The file itself, or else those whose paths end most like it. Returns whether it is the former.
static bool choose_file(Sampling *sampling, Source *source)
{
    Arena *arena = sampling->arena;
    const char *path = normal_path(arena, source->path),
               *resolved = path_resolve(arena, source->path);
    SourceFiles namesakes = tree_namesakes(sampling->tree, path_base_name(path)), best = {0};
    size_t longest = is_system_header(path) ? SIZE_MAX : 1;
    ARRAY_EACH (file, &namesakes) {
        const char *location = path_resolve(arena, (*file)->location);
        size_t shared = resolved && same_string(resolved, location)
                            ? SIZE_MAX
                            : path_shared_suffix(path, location ? location : (*file)->location);
        if (shared > longest)
            best.count = 0;
        if (shared >= longest)
            ARRAY_PUSH(arena, &best, *file);
        longest = shared > longest ? shared : longest;
    }
    source->file = best.count == 1 ? best.items[0] : NULL;
    for (size_t i = 0; best.count > 1 && i < best.count; i++)
        ARRAY_PUSH(arena, &source->candidates, best.items[i]->path);
    if (source->file && longest < count_components(source->file->path))
        source->doubt = arena_printf(arena, "it was compiled as %s", path);
    return longest == SIZE_MAX;
}

static void use_built_text(Sampling *sampling, Source *source, Bytes text)
{
    source->is_built_text = true;
    if (same_lines(text, source->file->content)) {
        source->doubt = NULL;
        return;
    }
    source->lines = ARENA_NEW(sampling->arena, SourceFile);
    *source->lines = (SourceFile){source->file->root, source->file->path, source->file->location,
                                  source->file->language, text};
    source->edits =
        text_pair_create(sampling->arena, source->file->path, text, source->file->content);
}

// `bytes` is NULL without --profiled-at.
static Bytes text_at_revision(Sampling *sampling, const SourceFile *file)
{
    SourceFiles earlier = sampling->profiled
                              ? tree_namesakes(sampling->profiled, path_base_name(file->path))
                              : (SourceFiles){0};
    ARRAY_EACH (each, &earlier)
        if (same_string((*each)->location, file->location) && source_load(sampling->context, *each))
            return (*each)->content;
    return (Bytes){0};
}

bool is_known_source(const Sampling *sampling, const Program *program, const char *path)
{
    const Table *sources = table_find(&sampling->sources_by_path, &program, sizeof program);
    return sources && table_find_string(sources, path);
}

Source *source_of(Sampling *sampling, const Program *program, const char *path)
{
    Arena *arena = sampling->arena;
    Table *sources =
        TABLE_ENTRY(arena, &sampling->sources_by_path, Table, &program, sizeof program);
    void **slot = table_slot_string(arena, sources, path);
    if (*slot)
        return *slot;
    Source *source = *slot = ARENA_NEW(arena, Source);
    source->path = path;
    bool is_same_file = choose_file(sampling, source);
    if (!source->file || !source_load(sampling->context, source->file)) {
        source->file = NULL;
        return source;
    }
    source->lines = source->file;
    Bytes text = built_text(arena, program->image, path);
    text = text.bytes ? text : text_at_revision(sampling, source->file);
    if (text.bytes)
        use_built_text(sampling, source, text);
    else if (is_same_file)
        source->doubt = "the file is newer than the binary";
    ARRAY_PUSH(arena, &sampling->sources, source);
    return source;
}

void outline_sources(Sampling *sampling)
{
    SourceFiles files = {0};
    Table listed = {0};
    ARRAY_EACH (source, &sampling->sources) {
        SourceFile *both[] = {(*source)->file, (*source)->lines};
        for (size_t i = 0; i < COUNT_OF(both); i++)
            if (set_add(sampling->arena, &listed, &both[i], sizeof both[i]))
                ARRAY_PUSH(sampling->arena, &files, both[i]);
    }
    outline_files(sampling->context, sampling->tree, &files);
}

static Bytes text_of(const Construct *construct)
{
    return (Bytes){construct->file->content.bytes + construct->range.start.offset,
                   construct->range.end.offset - construct->range.start.offset};
}

static Level follow(const Source *source, const Construct *construct)
{
    Move move;
    size_t start = construct->header.start.offset;
    if (!text_pair_follow(source->edits, start, start + 1, &move))
        return (Level){0};
    ARRAY_EACH (later, &source->file->outline->constructs)
        if ((*later)->header.start.offset == move.after && (*later)->kind == construct->kind)
            return (Level){*later, !same_lines(text_of(construct), text_of(*later))};
    return (Level){0};
}

Level level_in_tree(Sampling *sampling, const Source *source, const Construct *construct)
{
    if (!source->edits)
        return (Level){construct};
    Level *level = table_find(&sampling->levels, &construct, sizeof construct);
    if (!level) {
        level =
            TABLE_ENTRY(sampling->arena, &sampling->levels, Level, &construct, sizeof construct);
        *level = follow(source, construct);
    }
    return *level;
}
