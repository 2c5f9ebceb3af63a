// The queries on an outline, with the examples that their headers give.
#include "sketch.h"

#include "ovannotate/source/queries/calls.h"
#include "ovannotate/source/queries/contents.h"
#include "ovannotate/source/queries/directives.h"
#include "ovannotate/source/queries/lines.h"
#include "ovannotate/source/queries/loops.h"

TEST(ranges_fit_a_loop_by_degrees)
{
    const SourceFile *file = outlined_text("a.c", "void f() {\n"
                                                  "double s = 0;\n"
                                                  "for (i = 0; i < n; i++) {\n"
                                                  "    t = x[i];\n"
                                                  "    s += t * t;\n"
                                                  "}\n"
                                                  "// done\n"
                                                  "}\n");
    assert_int_equal(range_fit(file, 2, 2), FIT_NONE);
    assert_int_equal(range_fit(file, 2, 5), FIT_ONE_END);
    assert_int_equal(range_fit(file, 4, 5), FIT_WITHIN);
    assert_int_equal(range_fit(file, 3, 4), FIT_START);
    assert_int_equal(range_fit(file, 3, 5), FIT_WHOLE);
    assert_true(line_has_code(file, 6));
    assert_false(line_has_code(file, 7));
}

TEST(inner_loops_of_changing_length)
{
    static const struct {
        const char *inner;
        bool varies, looked_up;
    } cases[] = {
        {"for (j = 0; j < n; j++)", false, false},
        {"for (j = 0; j < i; j++)", true, false},
        {"for (j = i; j < i + 3; j++)", false, false},
        {"for (j = row[i]; j < row[i + 1]; j++)", true, true},
        {"n = count(i); for (j = 0; j < n; j++)", true, true},
        {"if (c) for (j = row[i]; j < row[i + 1]; j++)", true, false},
        {"while (more())", true, false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const SourceFile *file = outlined_text(
            "a.c", arena_printf(arena, "void f() { for (i = 0; i < m; i++) { %s s++; } }\n",
                                cases[i].inner));
        const Construct *outer = construct_number(file, 1), *inner = construct_number(file, 2);
        assert_int_equal(loop_length_varies(outer, inner), cases[i].varies);
        assert_int_equal(loop_looked_up_condition(outer, inner).first != NULL, cases[i].looked_up);
    }
}

TEST(only_fortran_tokens_ignore_case)
{
    const SourceFile *fortran = outlined_text("a.f90", "CALL f\n");
    const SourceFile *c = outlined_text("a.c", "CALL f;\n");
    assert_true(token_in(fortran, fortran->outline->tokens.items, "do call"));
    assert_false(token_in(c, c->outline->tokens.items, "do call CAL CALLS"));
    assert_true(token_in(c, c->outline->tokens.items, "do CALL"));
}

TEST(scalars_are_told_by_their_declarations)
{
    const SourceFile *file = outlined_text("a.c", "void f(int n, double *x) {\n"
                                                  "double y[8];\n"
                                                  "for (;;) sum += global;\n"
                                                  "}\n");
    const Construct *function = construct_number(file, 0);
    assert_true(function_declares_scalar(function, "n"));
    assert_true(function_declares_scalar(function, "x"));
    assert_false(function_declares_scalar(function, "y"));
    assert_false(function_declares_scalar(function, "global"));
}

TEST(calls_are_followed_by_name)
{
    SourceFile *file = outlined_text("a.c", "void leaf() {}\n"
                                            "void middle() { leaf(); leaf(); }\n"
                                            "void top() { middle(); }\n");
    CallGraph graph = {.context = context};
    call_graph_add(&graph, &(SourceFiles){&file, 1, 1});
    const Construct *leaf = function_at(file, 1), *top = function_at(file, 3);
    assert_true(leads_to(&graph, top, leaf));
    assert_false(leads_to(&graph, leaf, top));
    assert_int_equal(count_calls_to(top, leaf, NULL), 0);
    assert_int_equal(count_calls_to(function_at(file, 2), leaf, NULL), 2);
}

TEST(a_file_that_is_added_later_completes_a_chain_of_calls)
{
    SourceFile *ends = outlined_text("a.c", "void leaf() {}\nvoid top() { middle(); }\n");
    SourceFile *link = outlined_text("b.c", "void middle() { leaf(); }\n");
    CallGraph graph = {.context = context};
    call_graph_add(&graph, &(SourceFiles){&ends, 1, 1});
    assert_false(leads_to(&graph, function_at(ends, 2), function_at(ends, 1)));
    call_graph_add(&graph, &(SourceFiles){&link, 1, 1});
    assert_true(leads_to(&graph, function_at(ends, 2), function_at(ends, 1)));
}

RUN_TESTS(CASE(ranges_fit_a_loop_by_degrees), CASE(inner_loops_of_changing_length),
          CASE(only_fortran_tokens_ignore_case), CASE(scalars_are_told_by_their_declarations),
          CASE(calls_are_followed_by_name),
          CASE(a_file_that_is_added_later_completes_a_chain_of_calls))
