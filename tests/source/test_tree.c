#include "ovannotate/source/outline.h"
#include "support.h"

#include <sys/stat.h>
#include <unistd.h>

static Tree *open_tree(const char *const *roots, const char *const *excludes)
{
    Strings root_list = strings_of(roots), exclude_list = strings_of(excludes);
    return tree_open(context, &(TreeOptions){root_list, exclude_list});
}

static Tree *open_here(void)
{
    return open_tree(WORDS("."), WORDS(NULL));
}

static const char *locations(const SourceFiles *files)
{
    Strings names = {0};
    ARRAY_EACH (file, files)
        ARRAY_PUSH(arena, &names, (*file)->location);
    return join_strings(arena, &names, " ");
}

static void write_empty(const char *const *paths)
{
    for (; *paths; paths++)
        write_file(*paths, "");
}

static SourceFile *named(const Tree *tree, const char *name)
{
    SourceFiles namesakes = tree_namesakes(tree, name);
    REQUIRE(namesakes.count);
    return namesakes.items[0];
}

TEST(files_are_listed_in_order_without_git_or_our_output)
{
    write_empty(WORDS("app/z.c", "app/b/util.c", "app/a/util.c", "app/build/made.c", "app/.git/x.c",
                      "app/out/z.c", path_join(arena, "app/out", OUTPUT_MARKER)));
    Tree *tree = open_tree(WORDS("app/"), WORDS(NULL));
    assert_string_equal(locations(tree_files(tree)),
                        "app/a/util.c app/b/util.c app/build/made.c app/z.c");
    assert_int_equal(tree_namesakes(tree, "util.c").count, 2);
    assert_string_equal(named(tree, "util.c")->path, "a/util.c");
}

TEST(a_wrong_root_is_an_error)
{
    write_empty(WORDS("a.c", "out/" OUTPUT_MARKER));
    const char *const causes[][2] = {
        {"missing", "No such file"}, {"a.c", "Not a directory"}, {"out", "own output"}};
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        context->error = (Problem){0};
        assert_null(open_tree(WORDS(causes[i][0]), WORDS(NULL)));
        assert_string_equal(context->error.file, causes[i][0]);
        assert_contains(context->error.cause, causes[i][1]);
    }
}

TEST(excludes_match_files_and_folders)
{
    write_empty(WORDS("app/a.c", "app/a.cu", "app/test/t.c", "app/src/test/u.c", "app/src/v.c"));
    const char *const left[][2] = {
        {"test", "app/a.c app/a.cu app/src/v.c"},
        {"**/test/**", "app/a.c app/a.cu app/src/v.c"},
        {"./test/", "app/a.c app/a.cu app/src/test/u.c app/src/v.c"},
        {"app/src", "app/a.c app/a.cu app/test/t.c"},
        {"*.c", "app/a.cu"},
    };
    for (size_t i = 0; i < COUNT_OF(left); i++)
        assert_string_equal(locations(tree_files(open_tree(WORDS("app"), WORDS(left[i][0])))),
                            left[i][1]);
}

TEST(a_file_reached_twice_is_one_file)
{
    write_empty(WORDS("app/src/real.c", "beside/other.c", "vendor/lib.c"));
    REQUIRE(symlink("src/real.c", "app/alias.c") == 0 && symlink("src", "app/again") == 0);
    REQUIRE(symlink(".", "app/src/cycle") == 0 && symlink("..", "app/above") == 0);
    REQUIRE(symlink("../vendor", "app/linked") == 0 && link("app/src/real.c", "app/twin.c") == 0);
    Tree *tree = open_tree(WORDS("app", "app/src"), WORDS(NULL));
    assert_string_equal(locations(tree_files(tree)), "app/src/real.c app/linked/lib.c");
    assert_ptr_equal(named(tree, "alias.c"), named(tree, "real.c"));
}

TEST(odd_files_stop_nothing)
{
    write_file("good.c", "#include \"pipe.h\"\n#include \"binary.h\"\nvoid f() {}\n");
    write_bytes("binary.h", "void f() {}\0", 12);
    write_empty(WORDS("huge.c", "gone.c", "empty.c"));
    REQUIRE(mkfifo("pipe.h", 0600) == 0 && truncate("huge.c", SOURCE_MOST_BYTES + 1) == 0);
    REQUIRE(symlink("nowhere", "dangling.c") == 0 && symlink("loop.c", "loop.c") == 0);
    Tree *tree = open_here();
    assert_string_equal(locations(tree_files(tree)), "binary.h empty.c gone.c good.c huge.c");
    REQUIRE(unlink("gone.c") == 0 && mkfifo("gone.c", 0600) == 0);
    Strings names = strings_of(WORDS("f"));
    assert_string_equal(locations(tree_search_definitions(context, tree, &names)), "good.c");
    outline_files(context, tree, tree_files(tree));
    assert_false(source_load(context, named(tree, "huge.c")));
    assert_int_equal(named(tree, "good.c")->outline->constructs.count, 1);
    assert_int_equal(named(tree, "huge.c")->outline->constructs.count, 0);
    assert_string_equal(warnings_text(), "binary.h: left out: binary or UTF-16, not source text\n"
                                         "gone.c: left out: not a regular file\n"
                                         "huge.c: left out: larger than the limit of 64 MiB\n");
}

TEST(an_include_means_the_nearest_file_that_fits)
{
    write_empty(WORDS("gpu/grid.h", "grid.h", "lib/deep/main.c", "lib/grid.h", "lib/deep/grid.h",
                      "lib/include/view.h", "other/view.h"));
    Tree *tree = open_here();
    const char *const meanings[][2] = {{"grid.h", "lib/deep/grid.h"},
                                       {"../grid.h", "lib/grid.h"},
                                       {"../../grid.h", "grid.h"},
                                       {"gpu/grid.h", "gpu/grid.h"},
                                       {"view.h", "lib/include/view.h"}};
    for (size_t i = 0; i < COUNT_OF(meanings); i++) {
        const SourceFile *found = tree_resolve_include(tree, named(tree, "main.c"), meanings[i][0]);
        REQUIRE(found);
        assert_string_equal(found->path, meanings[i][1]);
    }
    assert_null(tree_resolve_include(tree, named(tree, "main.c"), "sys/view.h"));
}

TEST(the_search_lists_definitions_and_not_callers)
{
    write_file("a.c", "void\nrelax (int n /* ; */, void (*f)(int))\n{}");
    write_file("b.cpp", "template <> auto S::relax<2>(int) -> int {} S::~S() {}");
    write_file("c.c", "void F77(relax, RELAX)(int *n) {}");
    write_file("d.c", "DEFINE_KERNEL(double, relax);");
    write_file("e.f90", "pure Subroutine RELAX(n)");
    write_file("f.c", "int relax(n) int n; {}");
    write_file("u.c", "void relax(int);\nvoid g() {\n  n = relax(h(1)) + 1;\n  run(relax);\n}");
    write_file("v.f90", "program p\n  call relax(n)");
    write_file("w.c", "void Relax() {} void relax_all() {}");
    write_file("x.txt", "void relax() {}");
    Tree *tree = open_here();
    Strings names = strings_of(WORDS("relax", "~S", "program", "absent", "relax"));
    const SourceFiles *found = tree_search_definitions(context, tree, &names);
    assert_string_equal(locations(&found[0]), "a.c b.cpp c.c d.c e.f90 f.c");
    assert_string_equal(locations(&found[1]), "b.cpp");
    assert_string_equal(locations(&found[2]), "v.f90");
    assert_int_equal(found[3].count, 0);
    assert_int_equal(found[4].count, found[0].count);
    assert_null(named(tree, "u.c")->content.bytes);
}

RUN_TESTS(CASE(files_are_listed_in_order_without_git_or_our_output), CASE(a_wrong_root_is_an_error),
          CASE(excludes_match_files_and_folders), CASE(a_file_reached_twice_is_one_file),
          CASE(odd_files_stop_nothing), CASE(an_include_means_the_nearest_file_that_fits),
          CASE(the_search_lists_definitions_and_not_callers))
