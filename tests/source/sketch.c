#include "sketch.h"

#include "outline_rules.h"

SourceFile *outlined(const char *path)
{
    Strings roots = strings_of(WORDS("."));
    Tree *tree = tree_open(context, &(TreeOptions){roots});
    REQUIRE(tree);
    ARRAY_EACH (file, tree_files(tree)) {
        if (!same_string((*file)->path, path))
            continue;
        outline_files(context, tree, &(SourceFiles){file, 1, 1});
        const char *fault = outline_fault(arena, *file);
        if (fault)
            test_fail("%s: %s", path, fault);
        return *file;
    }
    test_fail("%s is not in the tree", path);
}

SourceFile *outlined_text(const char *path, const char *text)
{
    write_file(path, text);
    return outlined(path);
}

static const char *describe(const Construct *construct)
{
    static const char *const forms[] = {"for", "while", "do", "macro", "array", "goto"};
    switch (construct->kind) {
    case CONSTRUCT_FUNCTION:
        return construct_qualified_name(arena, construct);
    case CONSTRUCT_LAMBDA:
        return construct->holder ? arena_printf(arena, "lambda in %s", construct->holder->name)
                                 : "lambda";
    case CONSTRUCT_LOOP:
        return forms[construct->form];
    default:
        return arena_printf(arena, "omp %s%s%s", construct->directive,
                            *construct->clauses ? ": " : "", construct->clauses);
    }
}

const char *sketch(const SourceFile *file)
{
    Text text = {.arena = arena};
    ARRAY_EACH (each, &file->outline->constructs) {
        const Construct *construct = *each;
        for (const Construct *above = construct->parent; above; above = above->parent)
            text_add(&text, " ");
        text_addf(&text, "%u-%u %s", construct->header.start.line, construct->range.end.line,
                  describe(construct));
        if (construct->earlier_header)
            text_addf(&text, ", body shared with %u", construct->earlier_header->header.start.line);
        text_add(&text, "\n");
    }
    return text_string(&text);
}

const Construct *construct_number(const SourceFile *file, size_t index)
{
    REQUIRE(index < file->outline->constructs.count);
    return file->outline->constructs.items[index];
}

const char *calls_of(const Construct *function)
{
    Strings names = {0};
    ARRAY_EACH (call, &function->calls)
        ARRAY_PUSH(arena, &names,
                   call->qualifier ? arena_printf(arena, "%s::%s", call->qualifier, call->name)
                                   : call->name);
    return join_strings(arena, &names, " ");
}
