// Lists candidates for a region that could only be placed inside a template library such as RAJA.
// They are the application's calls that hand that library a lambda, such as RAJA::forall(...), and
// that no other row was placed at. The user can then choose one with --map.
#include "placing.h"

#include <string.h>

// The library that a construct in a template belongs to: the outermost namespace of its function,
// or else the function's name. NULL outside a template.
static const char *library_name(Arena *arena, const Construct *construct)
{
    const Construct *function = construct_enclosing(construct, CONSTRUCT_FUNCTION);
    if (!function || !function->is_template)
        return NULL;
    return *function->scope ? arena_strndup(arena, function->scope, strcspn(function->scope, ":"))
                            : function->name;
}

static bool starts_scope(const char *scope, const char *name)
{
    return scope && starts_with(scope, name) && !is_identifier_byte(scope[strlen(name)]);
}

// The C++ files that contain the name. Headers are left out, as the library's own are full of it.
static SourceFiles files_that_mention(Placing *placing, const char *name)
{
    SourceFiles files = {0};
    ARRAY_EACH (file, tree_files(placing->tree)) {
        const char *extension = strrchr((*file)->path, '.');
        if ((*file)->language == LANGUAGE_CXX && extension &&
            (extension[1] == 'c' || extension[1] == 'C') && source_load(placing->context, *file) &&
            strstr((*file)->content.bytes, name))
            ARRAY_PUSH(placing->arena, &files, *file);
    }
    return files;
}

// "path:line" of each call into the library with a lambda that is not in `taken`.
static Strings find_calls(Placing *placing, const char *name, const Table *taken)
{
    Strings calls = {0};
    SourceFiles files = files_that_mention(placing, name);
    call_graph_add(&placing->calls, &files);
    ARRAY_EACH (file, &files) {
        ARRAY_EACH (construct, &(*file)->outline->constructs) {
            const Call *call = (*construct)->holder;
            if (!call || table_find(taken, construct, sizeof *construct) ||
                !(starts_scope(call->qualifier, name) || same_string(call->name, name)))
                continue;
            const char *text =
                arena_printf(placing->arena, "%s:%u", (*file)->path, call->range.start.line);
            if (!calls.count || !same_string(calls.items[calls.count - 1], text))
                ARRAY_PUSH(placing->arena, &calls, text);
        }
    }
    return calls;
}

void list_library_calls(Placing *placing)
{
    Table taken = {0}, calls_by_library = {0};
    if (tree_files(placing->tree)->count > SMALL_TREE_FILES)
        return;
    ARRAY_EACH (group, &placing->groups)
        *table_slot(placing->arena, &taken, &group->head->construct,
                    sizeof group->head->construct) = group;
    ARRAY_EACH (group, &placing->groups) {
        bool wanted = group->shared && group->head->inferred && !group->head->candidates.count;
        const char *name = wanted ? library_name(placing->arena, group->head->construct) : NULL;
        if (!name)
            continue;
        void **calls = table_slot_string(placing->arena, &calls_by_library, name);
        if (!*calls) {
            *calls = ARENA_NEW(placing->arena, Strings);
            *(Strings *)*calls = find_calls(placing, name, &taken);
        }
        group->head->candidates = *(Strings *)*calls;
    }
}
