#include "history.h"

#include <stdio.h>
#include <string.h>

#define KERNEL "app/kernel.c"

static json_object *carried(void)
{
    return ANALYSE("--src", "app", "--profiled-at", "profiled");
}

static const char *loops(void)
{
    json_object *result = carried();
    Strings places = {0};
    for (int id = 1; id <= 4; id++)
        ARRAY_PUSH(arena, &places, loop_place(result, id));
    return join_strings(arena, &places, " ");
}

TEST(an_unchanged_tree_gives_the_plain_result)
{
    history_start();
    assert_string_equal(loops(), "kernel.c:3 kernel.c:6 kernel.c:15 kernel.c:17");
    assert_true(json_object_equal(carried(), ANALYSE("--src", "app")));
}

TEST(follows_a_loop_through_insertion_rename_and_edit)
{
    history_start();
    edit(KERNEL, "void smooth", "// One\n// two\n// three\nvoid smooth");
    commit_all();
    GIT("mv", KERNEL, "app/solver.c");
    commit_all();
    edit("app/solver.c", "sum += a[row * n + k] * v[k];", "sum += a[k * n + row] * v[k];");
    commit_all();
    assert_string_equal(loops(), "solver.c:6 solver.c:9 solver.c:18* solver.c:20*");
    assert_contains(JSON_STRING(carried(), "/sites/0/evidence"), "kernel.c:1 in profiled");
}

TEST(follows_a_rename_that_git_was_not_told_of)
{
    history_start();
    edit(KERNEL, "void smooth", "\nvoid relax");
    assert_int_equal(rename(KERNEL, "app/é \"new\".c"), 0);
    const char *status = GIT("status", "--porcelain"), *objects = GIT("count-objects");
    assert_string_equal(loop_place(carried(), 1), "é \"new\".c:4");
    assert_string_equal(GIT("status", "--porcelain"), status);
    assert_string_equal(GIT("count-objects"), objects);
}

TEST(follows_a_renamed_source_folder)
{
    history_start();
    GIT("mv", "app", "source");
    assert_string_equal(loop_place(ANALYSE("--src", "source", "--profiled-at", "profiled"), 2),
                        "kernel.c:6");
}

TEST(a_deleted_loop_is_gone_and_not_its_neighbour)
{
    history_start();
    edit(KERNEL, HOT_LOOP, "");
    assert_string_equal(loops(), "gone kernel.c:3 kernel.c:12 kernel.c:14");
    edit(KERNEL, "0.5 * y[i]", "0.25 * y[i]");
    assert_string_equal(loops(), "gone kernel.c:3* kernel.c:12 kernel.c:14");
    Outcome plain = OVANNOTATE("report.txt", "--src", "app", "--profiled-at", "profiled");
    assert_contains(plain.err, "kernel.c:3 in profiled is gone");
}

TEST(an_unrelated_loop_in_its_place_is_not_its_heir)
{
    history_start();
    edit(KERNEL, HOT_LOOP, "    for (int i = 0; i < n; i++) {\n        log_step(i);\n    }\n");
    assert_string_equal(loops(), "gone kernel.c:6 kernel.c:15 kernel.c:17");
}

TEST(a_rewritten_or_reformatted_loop_stays_itself)
{
    history_start();
    edit(KERNEL, HOT_LOOP,
         "    for (long cell = n; cell-- > 0;)\n"
         "        y[cell] += x[cell] / 2;\n");
    edit(KERNEL, NEIGHBOUR, "    for(int i=0;i<n;i++){ x[i]=0.5*y[i]+x[i]; /* back */ }\n");
    assert_string_equal(loops(), "kernel.c:3* kernel.c:5 kernel.c:12 kernel.c:14");
}

TEST(swapped_and_copied_loops_are_told_apart)
{
    history_start();
    edit(KERNEL, HOT_LOOP NEIGHBOUR, NEIGHBOUR HOT_LOOP);
    assert_string_equal(loops(), "kernel.c:6 kernel.c:3 kernel.c:15 kernel.c:17");
    edit(KERNEL, NEIGHBOUR HOT_LOOP, HOT_LOOP NEIGHBOUR HOT_LOOP);
    assert_string_equal(loops(), "kernel.c:3 kernel.c:6 kernel.c:18 kernel.c:20");
}

TEST(copies_of_one_loop_keep_their_order)
{
    history_start();
    const char *other = "    while (*x > 1)\n        *x /= 2;\n";
    edit(KERNEL, NEIGHBOUR, arena_printf(arena, HOT_LOOP "%s" HOT_LOOP, other));
    edit("report.txt", "kernel.c:6-7", "kernel.c:11-12");
    commit_all();
    GIT("tag", "--force", "profiled");
    edit(KERNEL, HOT_LOOP HOT_LOOP, "");
    assert_string_equal(loop_place(carried(), 1), "gone");
    assert_string_equal(loop_place(carried(), 2), "kernel.c:5");
}

TEST(follows_a_loop_into_a_new_function)
{
    history_start();
    edit(KERNEL, HOT_LOOP, "    blend(n, x, y);\n");
    edit(KERNEL, "void smooth",
         "static void blend(int n, double *x, double *y)\n{\n" HOT_LOOP "}\nvoid smooth");
    assert_string_equal(loops(), "kernel.c:3 kernel.c:10 kernel.c:19 kernel.c:21");
}

TEST(a_new_function_that_is_not_called_is_no_heir)
{
    history_start();
    edit(KERNEL, HOT_LOOP, "");
    edit(KERNEL, "void smooth",
         "void blend(int n, double *x, double *y)\n{\n" HOT_LOOP "}\nvoid smooth");
    assert_string_equal(loop_place(carried(), 1), "gone");
}

TEST(follows_a_function_into_another_file)
{
    history_start();
    const char *multiply = strstr(read_file(KERNEL), "void multiply");
    edit(KERNEL, multiply, "");
    edit("app/main.c", "int main", arena_printf(arena, "%sint main", multiply));
    assert_string_equal(loops(), "kernel.c:3 kernel.c:6 main.c:5 main.c:7");
}

TEST(a_twin_that_was_always_there_is_no_heir)
{
    history_start();
    write_file("app/serial/twin.c", read_file(KERNEL));
    commit_all();
    GIT("tag", "--force", "profiled");
    GIT("rm", "--quiet", KERNEL);
    edit("app/serial/twin.c", "void smooth", "\nvoid smooth");
    assert_string_equal(loops(), "gone gone gone gone");
}

TEST(loops_outlast_their_directive_and_their_outer_loop)
{
    history_start();
    edit(KERNEL, "#pragma omp parallel for\n", "");
    assert_string_equal(loops(), "kernel.c:3 kernel.c:6 kernel.c:14 kernel.c:16");
    assert_string_equal(row_place(carried(), "multiply._omp_fn.0"), "kernel.c:11*");
    edit(KERNEL, "    for (int row = 0; row < n; row++) {\n", "    {\n");
    assert_string_equal(loops(), "kernel.c:3 kernel.c:6 gone kernel.c:16");
}

TEST(follows_fortran)
{
    isolate_git();
    RUN("cp", "-r", project_path("corpora/heat/src"), project_path("corpora/heat/report.txt"), ".");
    GIT("init", "--quiet");
    commit_all();
    edit("src/conduction.f90", "schedule(static)", "schedule(guided)");
    edit("src/conduction.f90", "  private\n", "  private\n  save\n");
    json_object *result = ANALYSE("--profiled-at", "HEAD");
    assert_string_equal(row_place(result, "__conduction_MOD_diffuse._omp_fn.0"),
                        "src/conduction.f90:18*");
    assert_string_equal(row_place(result, "__conduction_MOD_diffuse._omp_fn.1"),
                        "src/conduction.f90:31");
}

TEST(follows_edits_in_a_submodule)
{
    history_start();
    GIT("rm", "-r", "--quiet", "--cached", "app");
    GIT("-C", "app", "init", "--quiet");
    GIT("-C", "app", "add", ".");
    GIT("-C", "app", "commit", "--quiet", "--message", "start");
    commit_all();
    edit(KERNEL, "void smooth", "\n\n\nvoid smooth");
    GIT("-C", "app", "commit", "--quiet", "--all", "--message", "move");
    assert_string_equal(loop_place(ANALYSE("--profiled-at", "HEAD"), 1), "app/kernel.c:6");
}

static const char *nest_text(int inner_loops)
{
    Text text = {.arena = arena};
    text_add(&text, "void fill(int n, double *a)\n{\nfor (int i = 0; i < n; i++) {\n"
                    "for (int k = 0; k < n; k++) {\n");
    for (int loop = 0; loop < inner_loops; loop++) {
        text_add(&text, "for (int j = 0; j < n; j++) {\n");
        for (int line = 0; line < 200; line++)
            text_addf(&text, "a[j + %d] += i * a[%d];\n", line, line);
        text_add(&text, "}\n");
    }
    return arena_printf(arena, "%s}\n}\n}\n", text_string(&text));
}

TEST(an_outer_loop_that_grew_is_not_taken_for_its_inner_loop)
{
    history_start();
    write_file("app/nest.c", nest_text(1));
    commit_all();
    write_file("nest.txt", "Name\tModule\tCoverage (%)\n►fill\texec\t100\n"
                           "►Loop 1 - nest.c:3-205 - exec\t\t40\n►Loop 3 - nest.c:4-205 - "
                           "exec\t\t0\n○Loop 2 - nest.c:5-205 - exec\t\t60\n");
    write_file("app/nest.c", nest_text(2));
    json_object *result = OVANNOTATE_JSON("nest.txt", "--src", "app", "--profiled-at", "HEAD");
    assert_string_equal(loop_place(result, 1), "nest.c:3*");
}

RUN_TESTS(CASE(an_outer_loop_that_grew_is_not_taken_for_its_inner_loop),
          CASE(an_unchanged_tree_gives_the_plain_result),
          CASE(follows_a_loop_through_insertion_rename_and_edit),
          CASE(follows_a_rename_that_git_was_not_told_of), CASE(follows_a_renamed_source_folder),
          CASE(a_deleted_loop_is_gone_and_not_its_neighbour),
          CASE(an_unrelated_loop_in_its_place_is_not_its_heir),
          CASE(a_rewritten_or_reformatted_loop_stays_itself),
          CASE(swapped_and_copied_loops_are_told_apart), CASE(copies_of_one_loop_keep_their_order),
          CASE(follows_a_loop_into_a_new_function),
          CASE(a_new_function_that_is_not_called_is_no_heir),
          CASE(follows_a_function_into_another_file), CASE(a_twin_that_was_always_there_is_no_heir),
          CASE(loops_outlast_their_directive_and_their_outer_loop), CASE(follows_fortran),
          CASE(follows_edits_in_a_submodule))
