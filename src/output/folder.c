// What the output folder holds.
#include "replace.h"
#include "writers.h"

static bool add_written(const Output *output, FolderFiles *files, const char *name,
                        const char *format)
{
    Text text = {.arena = output->context->arena};
    if (!writer_find(format)->write(output, &text))
        return false;
    ARRAY_PUSH(text.arena, files, (FolderFile){name, {text_string(&text), text.length}});
    return true;
}

static bool folder_holds(Arena *arena, const char *folder, const char *path)
{
    const char *outer = path_resolve(arena, folder), *inner = path_resolve(arena, path);
    return outer && inner && starts_with(path_join(arena, inner, ""), path_join(arena, outer, ""));
}

static bool check_folder(const Output *output)
{
    Context *context = output->context;
    const char *folder = output->options->output_folder;
    if (!*folder)
        return context_fail(context, NULL, 0, "-o needs the name of a folder");
    ARRAY_EACH (root, &output->options->roots)
        if (folder_holds(context->arena, folder, *root))
            return context_fail(
                context, folder, 0,
                "the output folder would replace the sources in %s; name another with -o", *root);
    if (folder_holds(context->arena, folder, "."))
        return context_fail(context, folder, 0,
                            "the output folder is replaced whole, so it cannot hold the current "
                            "folder; name another with -o");
    return true;
}

bool write_folder(const Output *output)
{
    FolderFiles files = {0};
    return check_folder(output) && add_written(output, &files, "hotspots.quickfix", "quickfix") &&
           add_written(output, &files, "hotspots.json", "json") &&
           folder_replace(output->context, output->options->output_folder, &files);
}
