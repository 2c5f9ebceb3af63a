// The outlines of the corpora agree with libclang's AST, and the search finds their functions.
#include "ast.h"
#include "support.h"

static void check_search(Tree *tree, const SourceFile *file)
{
    Strings names = {0};
    ARRAY_EACH (construct, &file->outline->constructs)
        if ((*construct)->kind == CONSTRUCT_FUNCTION)
            ARRAY_PUSH(arena, &names, (*construct)->name);
    const SourceFiles *found = tree_search_definitions(context, tree, &names);
    for (size_t i = 0; i < names.count; i++) {
        bool listed = false;
        ARRAY_EACH (candidate, &found[i])
            listed |= *candidate == file;
        if (!listed)
            test_fail("the search misses %s in %s", names.items[i], file->location);
    }
}

static Comparison compare_corpus(const char *name, const char *const *words)
{
    const char *root = project_path(arena_printf(arena, "corpora/%s/src", name));
    Strings roots = strings_of(WORDS(root)), flags = strings_of(words);
    ARRAY_PUSH(arena, &flags, arena_printf(arena, "-I%s", root));
    Tree *tree = tree_open(context, &(TreeOptions){roots});
    REQUIRE(tree);
    outline_files(context, tree, tree_files(tree));
    Comparison comparison = {.differences = {arena}};
    ARRAY_EACH (file, tree_files(tree)) {
        // Some headers parse only where they are included.
        bool compared = compare_with_ast(&comparison, *file, *file, &flags);
        ARRAY_EACH (includer, tree_files(tree))
            compared = compared || compare_with_ast(&comparison, *file, *includer, &flags);
        if (!compared)
            test_fail("%s does not parse", (*file)->location);
        check_search(tree, *file);
    }
    assert_string_equal(text_string(&comparison.differences), "");
    assert_true(comparison.agreed[CONSTRUCT_FUNCTION] && comparison.agreed[CONSTRUCT_LOOP]);
    return comparison;
}

TEST(the_sparse_solver)
{
    compare_corpus("sparse", WORDS("-xc"));
}

TEST(the_stencil)
{
    compare_corpus("stencil", WORDS("-xc++", "-std=c++17"));
}

TEST(the_kernels_behind_forall)
{
    assert_true(compare_corpus("forall", WORDS("-xc++", "-std=c++17")).agreed[CONSTRUCT_LAMBDA]);
}

RUN_TESTS(CASE(the_sparse_solver), CASE(the_stencil), CASE(the_kernels_behind_forall))
