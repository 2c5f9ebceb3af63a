// What #if, macros and includes do to a C or C++ outline.
#include "sketch.h"

TEST(every_arm_that_can_be_compiled)
{
    const SourceFile *file = outlined_text("a.c", "#ifndef GUARD\n"
                                                  "#define GUARD\n"
                                                  "#if 0\n"
                                                  "void dead() { don't {\n"
                                                  "#elif defined FAST // why\n"
                                                  "#define WIDTH 8\n"
                                                  "void f() {}\n"
                                                  "#else\n"
                                                  "#ifndef SLOW\n"
                                                  "void f() { for (;;); }\n"
                                                  "#endif\n"
                                                  "#endif\n"
                                                  "#if 1\n"
                                                  "#include <b.h>\n"
                                                  "#else\n"
                                                  "void dead() {}\n"
                                                  "#endif\n"
                                                  "void g() {}\n"
                                                  "#endif\n");
    assert_string_equal(sketch(file), "7-7 f\n"
                                      "10-10 f\n"
                                      " 10-10 for\n"
                                      "18-18 g\n");
    const Branch *fast = construct_number(file, 0)->branch,
                 *quick = construct_number(file, 1)->branch;
    assert_string_equal(fast->condition, "defined FAST");
    assert_null(fast->parent);
    assert_int_equal(fast->first_line, 5);
    assert_int_equal(fast->last_line, 7);
    assert_string_equal(quick->condition, "!defined(SLOW)");
    assert_null(quick->parent->condition);
    assert_ptr_equal(quick->parent->previous, fast);
    assert_null(construct_number(file, 3)->branch);
    assert_string_equal(file->outline->definitions.items[1].value, "8");
    assert_ptr_equal(file->outline->definitions.items[1].branch, fast);
    assert_string_equal(join_strings(arena, &file->outline->includes, " "), "b.h");
}

TEST(headers_in_several_arms_share_a_body)
{
    const SourceFile *file = outlined_text("a.c", "void f() {\n"
                                                  "#if A\n"
                                                  "  while (more()) {\n"
                                                  "#elif B\n"
                                                  "#pragma omp parallel for\n"
                                                  "  for (;;) {\n"
                                                  "#else\n"
                                                  "  prepare();\n"
                                                  "#pragma omp taskloop\n"
                                                  "  for (;;) {\n"
                                                  "#endif\n"
                                                  "    for (;;) step();\n"
                                                  "  }\n"
                                                  "}\n"
                                                  "void g() {}\n");
    assert_string_equal(sketch(file), "1-14 f\n"
                                      " 3-13 while\n"
                                      " 5-13 omp parallel for\n"
                                      "  6-13 for, body shared with 3\n"
                                      " 9-13 omp taskloop, body shared with 5\n"
                                      "  10-13 for, body shared with 6\n"
                                      "   12-12 for\n"
                                      "15-15 g\n");
    const Construct *f = construct_number(file, 0), *first = construct_number(file, 2);
    assert_true(construct_holds(first, construct_number(file, 6)));
    assert_false(construct_holds(first, construct_number(file, 5)));
    assert_ptr_equal(outline_construct_at(file->outline, 8), f);
    assert_string_equal(calls_of(f), "more prepare step");
}

TEST(arms_that_split_a_construct)
{
    assert_outline("a.c",
                   "#ifdef WIDE\n"
                   "void f(long n) {\n"
                   "#else\n"
                   "void f(int n) {\n"
                   "#endif\n"
                   "#pragma omp parallel for\n"
                   "#ifdef UP\n"
                   "  for (;;) up();\n"
                   "#else\n"
                   "  for (;;) down();\n"
                   "#endif\n"
                   "#ifdef TILED\n"
                   "  for (;;) {\n"
                   "#endif\n"
                   "#ifndef TILED\n"
                   "  {\n"
                   "#endif\n"
                   "  }\n"
                   "}\n"
                   "void g() {}\n",
                   "2-19 f\n"
                   "4-19 f, body shared with 2\n"
                   " 6-10 omp parallel for\n"
                   "  8-8 for\n"
                   "  10-10 for\n"
                   " 13-18 for\n"
                   "20-20 g\n");
}

TEST(one_condition_opens_and_closes_a_block_in_any_spelling)
{
    assert_outline("a.c",
                   "void f() {\n"
                   "#ifndef _OPENMP\n"
                   "  serial();\n"
                   "#else\n"
                   "#pragma omp parallel\n"
                   "  {\n"
                   "#endif\n"
                   "#if defined _OPENMP\n"
                   "  }\n"
                   "#endif\n"
                   "  TIMED(g) {}\n"
                   "}\n",
                   "1-12 f\n"
                   " 5-9 omp parallel\n"
                   " 11-11 macro\n");
}

TEST(macros_of_the_trees_headers)
{
    write_file("include/lib/omp.h", "#define TEXT(...) #__VA_ARGS__\n"
                                    "#if defined(GPU)\n"
                                    "#define PARALLEL(c) _Pragma(TEXT(omp target teams loop c))\n"
                                    "#elif defined(_OPENMP)\n"
                                    "#define PARALLEL(c) _Pragma(TEXT(omp parallel for c))\n"
                                    "#else\n"
                                    "#define PARALLEL(c)\n"
                                    "#endif\n"
                                    "/*\n"
                                    "#define EACH(i) if (i)\n"
                                    "*/\n");
    write_file("include/lib/all.h", "#include \"omp.h\"\n"
                                    "#define EACH(i) for (int i = 0; i < n; i++)\n"
                                    "#define CELLS EACH(j) EACH(i)\n"
                                    "#define SWEEP(body) PARALLEL() EACH(k) { body }\n"
                                    "#define ONCE(x) do { x; } while (0)\n"
                                    "#define BODY [=] HOST_DEVICE\n"
                                    "#define OPEN namespace app {\n"
                                    "#define CLOSE }\n"
                                    "#define KERNEL(name) void name##_kernel(int n)\n");
    write_file("src/not_included.h", "#define helper(x) for (;;)\n");
    assert_outline("src/a.cpp",
                   "#include <lib/all.h>\n"
                   "OPEN\n"
                   "KERNEL(scale) {\n"
                   "  PARALLEL(reduction(+:s))\n"
                   "  CELLS\n"
                   "    ONCE(s++);\n"
                   "  SWEEP(\n"
                   "    while (n) n--;\n"
                   "  )\n"
                   "  run(BODY(int i) { helper(i); });\n"
                   "}\n"
                   "CLOSE\n"
                   "void f() {}\n",
                   "3-11 app::scale_kernel\n"
                   " 4-6 omp parallel for: reduction(+:s)\n"
                   "  5-6 macro\n"
                   " 7-9 omp parallel for\n"
                   "  7-9 macro\n"
                   "   8-8 while\n"
                   " 10-10 lambda in run\n"
                   "13-13 f\n");
}

TEST(a_block_is_closed_by_the_same_arms_macro)
{
    write_file("box.h", "#ifdef CUDA\n"
                        "#define BEGIN launch([=](int i) {\n"
                        "#define END });\n"
                        "#else\n"
                        "#define BEGIN { for (;;) {\n"
                        "#define END }}\n"
                        "#endif\n");
    assert_outline("a.c",
                   "#include \"box.h\"\n"
                   "void f() {\n"
                   "  BEGIN\n"
                   "  END\n"
                   "}\n"
                   "void g() {}\n",
                   "2-5 f\n"
                   " 3-4 macro\n"
                   "6-6 g\n");
}

TEST(clauses_are_expanded_where_definitions_agree)
{
    const SourceFile *file =
        outlined_text("a.c", "#ifdef OLD\n"
                             "#define COLLAPSE(n)\n"
                             "#define SCHEDULE schedule(static)\n"
                             "#else\n"
                             "#define COLLAPSE(n) collapse(n)\n"
                             "#define SCHEDULE schedule(guided)\n"
                             "#endif\n"
                             "#define PRIVATE i\n"
                             "#undef PRIVATE\n"
                             "#define PRIVATE j, k\n"
                             "#pragma omp for COLLAPSE(3) SCHEDULE private(PRIVATE)\n"
                             "for (;;);\n");
    assert_string_equal(construct_number(file, 0)->clauses, "collapse(3) SCHEDULE private(j, k)");
    assert_int_equal(construct_number(file, 0)->collapse, 3);
}

TEST(a_pragma_may_come_from_an_include)
{
    write_file("smp.h", "#ifdef _OPENMP\n"
                        "#pragma omp parallel for\n"
                        "#endif\n");
    write_file("whole.h", "void g() {\n"
                          "#pragma omp parallel\n"
                          "  h();\n"
                          "}\n");
    assert_outline("a.c",
                   "#include \"whole.h\"\n"
                   "void f() {\n"
                   "#include \"smp.h\"\n"
                   "  for (;;);\n"
                   "}\n",
                   "2-5 f\n"
                   " 3-4 omp parallel for\n"
                   "  4-4 for\n");
}

TEST(unknown_macros_before_a_statement)
{
    assert_outline("a.c",
                   "void f() {\n"
                   "  each_node(list, n) {\n"
                   "  }\n"
                   "  forAll(cells, i)\n"
                   "    a[i] = 0;\n"
                   "#pragma omp for\n"
                   "  RANGE(i) a[i] = 0;\n"
                   "  TRACE(\"no semicolon\")\n"
                   "  for (;;);\n"
                   "}\n",
                   "1-10 f\n"
                   " 2-3 macro\n"
                   " 4-5 macro\n"
                   " 6-7 omp for\n"
                   "  7-7 macro\n"
                   " 9-9 for\n");
}

TEST(a_function_may_share_a_macros_name)
{
    assert_outline("a.c",
                   "#ifdef SERIAL\n"
                   "#define thread_count() 1\n"
                   "#endif\n"
                   "#define EXPORTED(name) app_##name\n"
                   "int thread_count() { return 4; }\n"
                   "int EXPORTED(size)(void) { return 0; }\n",
                   "5-5 thread_count\n"
                   "6-6 app_size\n");
    assert_outline("b.c",
                   "#ifdef INLINED\n"
                   "#define product(a, b) a[0] = b[0] * conj(b[1]);\n"
                   "#endif\n"
                   "void product(double *a, double *b) { }\n",
                   "4-4 product\n");
}

TEST(a_header_keeps_its_macros_when_it_is_outlined_first)
{
    write_file("a.h", "#define EACH for (;;)\n");
    write_file("b.c", "#include \"a.h\"\nvoid f() { EACH g(); }\n");
    Strings roots = strings_of(WORDS("."));
    Tree *tree = tree_open(context, &(TreeOptions){roots});
    outline_files(context, tree, tree_files(tree));
    assert_string_equal(sketch(tree_files(tree)->items[1]), "2-2 f\n 2-2 macro\n");
}

TEST(macros_that_never_end)
{
    Text text = {.arena = arena};
    text_add(&text, "#define SELF for (;;) SELF\n#define M0 {}\n");
    for (int i = 1; i < 60; i++)
        text_addf(&text, "#define M%d M%d M%d\n", i, i - 1, i - 1);
    text_add(&text, "void f() { SELF; }\nvoid g() { M59 }\n");
    assert_contains(sketch(outlined_text("a.c", text_string(&text))),
                    "62-62 f\n 62-62 macro\n63-63 g\n");
}

RUN_TESTS(CASE(every_arm_that_can_be_compiled), CASE(headers_in_several_arms_share_a_body),
          CASE(arms_that_split_a_construct),
          CASE(one_condition_opens_and_closes_a_block_in_any_spelling),
          CASE(macros_of_the_trees_headers), CASE(a_block_is_closed_by_the_same_arms_macro),
          CASE(clauses_are_expanded_where_definitions_agree),
          CASE(a_pragma_may_come_from_an_include), CASE(unknown_macros_before_a_statement),
          CASE(a_function_may_share_a_macros_name),
          CASE(a_header_keeps_its_macros_when_it_is_outlined_first), CASE(macros_that_never_end))
