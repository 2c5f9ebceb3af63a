// The table as text, in the shapes of the five core reports, and several reports at once.
#include "reports.h"

#include <string.h>
#include <unistd.h>

static const char *core_path(const char *name)
{
    return project_path(arena_printf(arena, "corpora/reports/%s.txt", name));
}

static const Profile *read_core(const char *name, size_t rows, size_t runs, ReportKind kind)
{
    const Profile *profile = READ(core_path(name));
    assert_string_equal(warnings_text(), "");
    assert_int_equal(profile->rows.count, rows);
    assert_int_equal(profile->runs.count, runs);
    assert_int_equal(profile->kind, kind);
    return profile;
}

TEST(tabs_with_a_title_and_a_menu)
{
    const Profile *profile = read_core("amg", 485, 1, REPORT_SINGLE);
    const Run *run = profile->runs.items;
    assert_string_equal(run->name, "run_0");
    assert_near(run->seconds, 19.1, 0.02);
    assert_figure(run->threads, 192);
    assert_unknown(run->processes);

    const Row *region = profile->rows.items[0];
    assert_string_equal(region->name, ".omp_outlined..30");
    assert_int_equal(region->line, 4);
    assert_int_equal(region->category, CATEGORY_EXECUTABLE);
    assert_true(starts_with(region->options, "AMD clang") && ends_with(region->options, "..."));
    assert_figure(region->figures->coverage, 32.71);
    assert_figure(region->figures->max_seconds, 7.74);
    assert_figure(region->figures->wall_seconds, 6.25);
    assert_figure(region->figures->deviation_coverage, 8.39);
    assert_figure(region->figures->deviation_seconds, 1.44);
    assert_figure(region->figures->gflops, 63.49);
    assert_unknown(region->figures->mean_seconds);
    assert_int_equal(row_named(profile, "__kmp_yield")->category, CATEGORY_OPENMP);
    assert_int_equal(row_named(profile, "MPIDI_OFI_progress")->category, CATEGORY_MPI);
    assert_int_equal(row_named(profile, "ofi_cq_readfrom")->category, CATEGORY_UNKNOWN);

    const Row *loop = loop_numbered(profile, 561);
    assert_string_equal(loop->name, "Loop 561 - ams.c:3664-3682 - exec");
    assert_string_equal(loop->file, "ams.c");
    assert_int_equal(loop->first_line, 3664);
    assert_int_equal(loop->last_line, 3682);
    assert_ptr_equal(loop->options, region->options);
    assert_figure(loop->figures->coverage, 8.74);
}

TEST(markers_give_only_part_of_the_nesting)
{
    const Profile *profile = READ(core_path("amg"));
    const Row *outer = loop_numbered(profile, 561), *first = loop_numbered(profile, 563);
    assert_true(outer->has_children && outer->nesting_known && !outer->parent);
    assert_true(first->parent == outer && first->nesting_known && !first->has_children);
    const Row *second = loop_numbered(profile, 562);
    assert_true(!second->parent && !second->nesting_known);
    assert_true(loop_numbered(profile, 872)->nesting_known); // no branch comes before it
}

TEST(markdown_whose_loops_lost_their_empty_cells)
{
    const Profile *profile = read_core("kripke", 35, 1, REPORT_SINGLE);
    const Row *loop = loop_numbered(profile, 31);
    assert_true(loop->scattered);
    assert_figure(loop->figures->coverage, 37.44);
    assert_figure(loop->figures->threads, 192);
    assert_figure(loop->figures->deviation_seconds, 0.12);
    assert_figure(loop->figures->gflops, 486.96);
    assert_null(row_named(profile, "__kmp_yield")->options);
    assert_string_equal(row_named(profile, "unknown_function")->module, "Unknown module");
}

TEST(scalability)
{
    const Profile *profile = read_core("cloverleaf-scaling", 136, 7, REPORT_SCALABILITY);
    const Run *last = &profile->runs.items[6];
    assert_string_equal(last->name, "2x56");
    assert_near(last->seconds, 75.2, 0.1);
    assert_figure(last->threads, 112);
    assert_figure(last->processes, 2);
    assert_true(starts_with(last->settings, "OMP_NUM_THREADS: 56"));
    const Figures *figures = row_figures(profile, loop_numbered(profile, 233), 6);
    assert_figure(figures->max_seconds, 3.43);
    assert_figure(figures->gflops, 61.39);
    assert_figure(figures->efficiency, 0.72);
    const Row *without_efficiency = loop_numbered(profile, 588);
    assert_figure(without_efficiency->figures[1].gflops, 6.45);
    assert_unknown(without_efficiency->figures[0].efficiency);
    const Row *without_options = row_named(profile, "gomp_barrier_wait_end");
    assert_int_equal(without_options->category, CATEGORY_OPENMP);
    assert_null(without_options->options);
    assert_figure(without_options->figures[6].efficiency, 1);
}

TEST(comparison_with_two_header_rows)
{
    const Profile *profile = read_core("cloverleaf-fortran", 152, 2, REPORT_COMPARISON);
    assert_string_equal(profile->runs.items[1].name, "icx_2");
    const Row *row = profile->rows.items[0];
    assert_int_equal(row->line, 5);
    assert_false(figures_present(row_figures(profile, row, 0)));
    assert_figure(row->figures[1].coverage, 35.44);
    assert_figure(row->figures[1].wall_seconds, 13.07);
    assert_figure(row->figures[1].max_seconds, 13.33);
    assert_figure(row->figures[1].deviation_seconds, 0.10);
}

TEST(comparison_without_maxima)
{
    const Profile *profile = read_core("amg-compare", 152, 3, REPORT_COMPARISON);
    assert_string_equal(profile->runs.items[2].name, "compilers/gcc_4");
    assert_near(profile->runs.items[2].seconds, 37.9, 0.05);
    const Figures *figures = &row_named(profile, "hypre_ParCSRRelaxThreads._omp_fn.1")->figures[2];
    assert_figure(figures->wall_seconds, 11.73);
    assert_unknown(figures->max_seconds);
}

TEST(labels)
{
    const Profile *profile = read_text("Name\tCoverage (%)\n"
                                       "►Vec::operator+(Vec)+\t50\n"
                                       "○Loop 1 - a - b,c.c:0-14 - my - app [...]\t1\n"
                                       "○Loop 2 -  - my - app\t1\n"
                                       "○Loop 3 - - my - app\t1\n"
                                       "○Loop 4 - string_view:7 - my - app\t-0\n"
                                       "○operator+\t1\n"
                                       "○Loop_body\t1\n");
    assert_string_equal(row_named(profile, "Vec::operator+(Vec)")->module, "my - app");
    const Row *odd = loop_numbered(profile, 1);
    assert_string_equal(odd->file, "a - b,c.c");
    assert_true(odd->first_line == 0 && odd->last_line == 14 && odd->scattered);
    assert_null(loop_numbered(profile, 2)->file);
    assert_null(loop_numbered(profile, 3)->file);
    assert_int_equal(loop_numbered(profile, 4)->first_line, 7);
    assert_false(signbit(loop_numbered(profile, 4)->figures->coverage));
    assert_int_equal(row_named(profile, "operator+")->kind, ROW_FUNCTION);
    assert_int_equal(row_named(profile, "Loop_body")->kind, ROW_FUNCTION);
}

TEST(largest_category_wins)
{
    const Profile *profile = read_text("Name\tCoverage (%)\tCategories\n"
                                       "a\t1\tSystem (%): 3.00  OMP (%): 97.00\n"
                                       "b\t1\tMemory (%): 60.00MPI (%): 40.00\n");
    assert_int_equal(row_named(profile, "a")->category, CATEGORY_OPENMP);
    assert_int_equal(row_named(profile, "b")->category, CATEGORY_LIBRARY);
}

TEST(exclusive_columns_are_a_loops_own)
{
    const Profile *profile = read_text(
        "Name\tCoverage r (%)\tCoverage Excluding Loops r (%)\tMax Inclusive Time Over Threads r "
        "(s)\n"
        "►f\t90\t10\t9\n►Loop 1 - a.c:1-9 - x\t80\t30\t8\n○Loop 2 - a.c:2-3 - x\t50\t50\t5\n");
    assert_figure(row_named(profile, "f")->figures->coverage, 90);
    assert_figure(loop_numbered(profile, 1)->figures->coverage, 30);
    assert_unknown(loop_numbered(profile, 1)->figures->max_seconds);
    assert_figure(loop_numbered(profile, 2)->figures->max_seconds, 5);
}

TEST(inclusive_loops_give_themselves_away)
{
    static const char chain[] =
        "Name\tCoverage r (%)\n►f\t90\n►Loop 1 - a.c:1-9 - x\t80\n○Loop 2 - a.c:2-3 - x\t50\n";
    const Row *outer = loop_numbered(read_text(chain), 1);
    assert_figure(outer->figures->coverage, 30);
    assert_false(outer->counts_inner_loops);

    // The third loop may be inside the first or after it, so nothing can be subtracted.
    outer = loop_numbered(read_text(arena_printf(arena, "%s○Loop 3 - a.c:5-6 - x\t5\n", chain)), 1);
    assert_figure(outer->figures->coverage, 80);
    assert_true(outer->counts_inner_loops);
}

TEST(a_deleted_function_row_does_not_make_loops_inclusive)
{
    const Profile *profile = read_text("Name\tCoverage r (%)\n►f\t50\n►Loop 1 - a.c:1-9 - x\t10\n"
                                       "○Loop 2 - a.c:2-3 - x\t40\n○Loop 3 - b.c:2-3 - x\t30\n");
    assert_false(loop_numbered(profile, 1)->counts_inner_loops);
}

TEST(plain_time_of_old_pages)
{
    const Profile *profile = read_text("Name\tModule\tCoverage (%)\tTime (s)\tNb Threads\t"
                                       "Deviation (coverage)\n"
                                       "►f\tx\t50\t4\t2\t1\n○Loop 1 - a.c:1-2 - x\t\t50\t5\t2\t1\n"
                                       "○plt\tx\t0.1\t0\t4\t0\n○plt\tlibc.so\t0.1\t0\t4\t0\n");
    assert_figure(row_named(profile, "f")->figures->mean_seconds, 4);
    assert_figure(row_named(profile, "f")->figures->deviation_coverage, sqrt(2));
    assert_figure(loop_numbered(profile, 1)->figures->wall_seconds, 5);
    assert_figure(profile->runs.items->seconds, 10);
    assert_figure(profile->runs.items->threads, 2);
}

static const char *run_names(const Profile *profile)
{
    Strings names = {0};
    ARRAY_EACH (run, &profile->runs)
        ARRAY_PUSH(arena, &names, run->name);
    return join_strings(arena, &names, " ");
}

TEST(several_reports_are_a_comparison)
{
    const Profile *profile = READ(core_path("kripke"), core_path("cloverleaf-fortran"));
    assert_int_equal(profile->kind, REPORT_COMPARISON);
    assert_string_equal(run_names(profile),
                        "kripke cloverleaf-fortran:gcc_7 cloverleaf-fortran:icx_2");
    const Row *first = profile->rows.items[0], *later = profile->rows.items[35];
    assert_figure(row_figures(profile, first, 0)->coverage, 58.07);
    assert_false(figures_present(row_figures(profile, first, 2)));
    assert_false(figures_present(row_figures(profile, later, 0)));
    assert_figure(row_figures(profile, later, 2)->coverage, 35.44);
}

TEST(runs_are_named_by_what_tells_their_paths_apart)
{
    for (const char *const *path = WORDS("gcc/r.txt", "icx/r.txt", "gcc/s.txt"); *path; path++)
        write_file(*path, "Name\tCoverage (%)\nf\t1\n");
    assert_string_equal(run_names(READ("gcc/r.txt", "icx/r.txt")), "gcc icx");
    assert_string_equal(run_names(READ("gcc/r.txt", "icx/r.txt", "gcc/s.txt")), "gcc/r icx/r s");
    assert_string_equal(run_names(READ("gcc/r.txt", "gcc/r.txt", "gcc/r.txt")), "r r#2 r#3");
}

static int pipe_holding(const char *text)
{
    int ends[2];
    REQUIRE(pipe(ends) == 0 && write(ends[1], text, strlen(text)) == (ssize_t)strlen(text));
    close(ends[1]);
    return ends[0];
}

TEST(standard_input_and_pipes)
{
    int saved = dup(STDIN_FILENO), input = pipe_holding("Name\tCoverage (%)\nf\t1\n");
    int other = pipe_holding("Name\tCoverage (%)\ng\t2\n");
    REQUIRE(saved >= 0 && dup2(input, STDIN_FILENO) == STDIN_FILENO);
    const Profile *profile = READ("-", arena_printf(arena, "/dev/fd/%d", other));
    dup2(saved, STDIN_FILENO);
    close(saved), close(input), close(other);
    assert_string_equal(profile->runs.items->name, "stdin");
    assert_int_equal(row_named(profile, "f")->report, 0);
    assert_int_equal(row_named(profile, "g")->report, 1);
}

RUN_TESTS(CASE(tabs_with_a_title_and_a_menu), CASE(markers_give_only_part_of_the_nesting),
          CASE(markdown_whose_loops_lost_their_empty_cells), CASE(scalability),
          CASE(comparison_with_two_header_rows), CASE(comparison_without_maxima), CASE(labels),
          CASE(largest_category_wins), CASE(exclusive_columns_are_a_loops_own),
          CASE(inclusive_loops_give_themselves_away),
          CASE(a_deleted_function_row_does_not_make_loops_inclusive), CASE(plain_time_of_old_pages),
          CASE(several_reports_are_a_comparison),
          CASE(runs_are_named_by_what_tells_their_paths_apart), CASE(standard_input_and_pipes))
