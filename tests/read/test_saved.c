// Tables as people save them, and those that must be refused.
#include "reports.h"

#include <string.h>
#include <unistd.h>

#define HEADER "Name\tModule\tCoverage r (%)\tMax Time Over Threads r (s)\tNb Threads r\n"

TEST(coverage_alone)
{
    const Profile *profile = read_text("Name\tModule\tCoverage run_0 (%)\n○f\tx\t60\n");
    assert_figure(row_named(profile, "f")->figures->coverage, 60);
    assert_unknown(profile->runs.items->seconds);
    assert_unknown(profile->runs.items->threads);
    assert_contains(warnings_text(), "the table has no times");
}

TEST(wall_time_alone)
{
    const Profile *profile = read_text("Name\tTime w.r.t. Wall Time r (s)\n"
                                       "►f\t6\n○Loop 1 - a.c:1-2 - x\t4\n○g\t2\n");
    assert_figure(profile->runs.items->seconds, 8);
    assert_figure(row_named(profile, "f")->figures->coverage, 75);
    assert_figure(loop_numbered(profile, 1)->figures->coverage, 50);
}

TEST(maximum_and_threads_alone)
{
    const Profile *profile = read_text("Name\tMax Time Over Threads r (s)\tNb Threads r\n"
                                       "○parallel\t9\t4\n○serial\t4\t1\n");
    assert_figure(profile->runs.items->seconds, 10);
    assert_figure(row_named(profile, "serial")->figures->coverage, 10);
    assert_contains(warnings_text(), "the table has no coverage");
}

TEST(run_is_as_long_as_its_slowest_row)
{
    assert_figure(read_text(HEADER "○f\tx\t50\t5\t4\n")->runs.items->seconds, 10);
    assert_figure(read_text(HEADER "○f\tx\t99\t5\t64\n○g\tx\t1\t7\t1\n")->runs.items->seconds, 7);
}

TEST(unknown_columns_make_no_run)
{
    const Profile *profile =
        read_text("Name\tCoverage a (%)\tCoverage Of Calls a (%)\tNb Threads b\tNotes\n"
                  "○f\t60\t70\t8\tlook here\n");
    assert_int_equal(profile->runs.count, 1);
    assert_figure(row_named(profile, "f")->figures->coverage, 60);
    assert_unknown(row_named(profile, "f")->figures->threads);
}

TEST(full_width_brackets_make_no_run)
{
    const Profile *profile =
        read_text("Name\tCoverage a （%）\tMax Time Over Threads a （s）\n○f\t60\t7\n");
    assert_int_equal(profile->runs.count, 1);
    assert_figure(row_named(profile, "f")->figures->max_seconds, 7);
}

TEST(runs_of_one_size_are_compared)
{
    static const char table[] = "Name\tCoverage a (%)\tCoverage b (%)\tNb Threads a\tNb Threads b\n"
                                "○f\t60\t50\t4\t8\n";
    assert_int_equal(read_text(table)->kind, REPORT_SCALABILITY);
    assert_int_equal(read_text(replaced(table, "\t8", "\t4"))->kind, REPORT_COMPARISON);
}

TEST(collapsed_branches_have_no_children)
{
    const Profile *profile = read_text("Name\tCoverage (%)\n▼f–\t60\n"
                                       "►Loop 1 - a.c:1-5 - x+\t10\n"
                                       "▼Loop 2 – a.c:7-9 – x […]–\t10\n"
                                       "○Loop 3 - a.c:8-8 - x\t10\n►g+\t5\n");
    const Row *closed = loop_numbered(profile, 1), *open = loop_numbered(profile, 2);
    assert_true(!closed->has_children && !closed->nesting_known);
    assert_true(!open->parent && open->scattered);
    assert_ptr_equal(open->function, row_named(profile, "f"));
    assert_ptr_equal(loop_numbered(profile, 3)->parent, open);
    assert_figure(row_named(profile, "g")->figures->coverage, 5);
}

TEST(comparison_from_a_spreadsheet)
{
    const Profile *profile = read_text("Name;Module;Coverage (%);;Time (s);\n;;1;2;1;2\n"
                                       "f;binary;60,5;NA;6,05;NA\n");
    assert_string_equal(profile->runs.items[1].name, "2");
    assert_figure(row_named(profile, "f")->figures[0].wall_seconds, 6.05);
    assert_false(figures_present(&row_named(profile, "f")->figures[1]));
}

static double max_seconds_of(const char *cell, const char *coverage)
{
    const char *text = arena_printf(arena, "%s○f\tx\t%s\t%s\t1\n", HEADER, coverage, cell);
    return read_text(text)->rows.items[0]->figures->max_seconds;
}

TEST(other_numbers_settle_the_decimal_mark)
{
    assert_figure(max_seconds_of("1,234", "2.5"), 1234);
    assert_figure(max_seconds_of("1,234", "2,5"), 1.234);
    assert_figure(max_seconds_of("1.234", "2,5"), 1234);
    assert_figure(max_seconds_of("1.234", "2"), 1.234);
    assert_figure(max_seconds_of("0,234", "2"), 0.234);
    assert_figure(max_seconds_of("1.234,5", "2"), 1234.5);
    assert_figure(max_seconds_of("1\u202F234,5 s", "2 %"), 1234.5);
    assert_figure(max_seconds_of("7.5e-05", "2"), 7.5e-05);
    const char *message = refusal_of_text(HEADER "○f\tx\t2\t1,234\t1\n");
    assert_contains(message, "report.txt, line 2: \"1,234\" under \"Max Time");
    assert_contains(message, "is ambiguous");
}

TEST(markdown_escapes)
{
    const Profile *profile = read_text("| **Name** | **Coverage (%)** |\n|:--|--:|\n"
                                       "| ○a\\_b&lt;T&gt;(T&amp;) | 1 |\n"
                                       "| ○operator\\|(A) | 2 |\n| ○operator||(B) | 3 |\n");
    assert_figure(row_named(profile, "a_b<T>(T&)")->figures->coverage, 1);
    assert_figure(row_named(profile, "operator|(A)")->figures->coverage, 2);
    assert_figure(row_named(profile, "operator||(B)")->figures->coverage, 3);
}

#define TWO_RUNS                                                                                  \
    "| Name | Module | Coverage a (%) | Coverage b (%) | Compilation Options | (a) Efficiency | " \
    "(a) Potential Speed-Up (%) | (b) Efficiency | (b) Potential Speed-Up (%) |\n"                \
    "| ►f | x | 9 | 8 | -O2 | 1 | 0 | 0.5 | 4 |\n"

TEST(efficiency_of_an_unknown_run_is_not_guessed)
{
    const Row *loop =
        loop_numbered(read_text(TWO_RUNS "| ○Loop 1 - a.c:1-2 - x | 7 | 6 | 0.5 | 3 | ||||\n"), 1);
    assert_figure(loop->figures[1].coverage, 6);
    assert_unknown(loop->figures[0].efficiency);
    assert_unknown(loop->figures[1].efficiency);

    const char *kept_cells = TWO_RUNS "| ○Loop 1 - a.c:1-2 - x | | 7 | 6 | | | | 0.5 | 3 |\n";
    assert_figure(loop_numbered(read_text(kept_cells), 1)->figures[1].efficiency, 0.5);
}

TEST(row_that_lost_a_figure_is_not_shifted)
{
    const Profile *profile =
        read_text(TWO_RUNS "| ○Loop 1 - a.c:1-2 - x | 6 | 1 | 0 | 0.5 | 3 |\n");
    assert_int_equal(profile->rows.count, 1);
    assert_contains(warnings_text(), "line 3: row left out: it lacks cells");
}

TEST(tabs_that_were_merged)
{
    const Profile *profile = read_text(HEADER "►f\tx\t9\t2\t4\n○Loop 1 - a.c:1-2 - x\t8\t1.5\t3\n");
    assert_figure(loop_numbered(profile, 1)->figures->coverage, 8);
    assert_figure(loop_numbered(profile, 1)->figures->threads, 3);
}

TEST(each_unreadable_row_is_reported)
{
    static const char *const rows[][2] = {
        {"○g\tx\t#REF!\t1\t1", "\"#REF!\" under \"Coverage r (%)\" is not a number"},
        {"○g\tx\t-3\t1\t1", "is negative"},
        {"○g\tx\t250\t1\t1", "is more than 100%"},
        {"○g\tx\t1\t1e300\t1", "is too large"},
        {"○g\tx\t1\t1\t1.5", "is not a whole number"},
        {"○g\tx\t\t\t1", "neither a coverage nor a time"},
        {"○g\tx\t1", "it lacks cells"},
        {"○g\tx\t1\t1\t1\t1", "more cells than the header"},
        {"\tx\t1\t1\t1", "it has no name"},
        {"○Loop 7 somewhere\t\t1\t1\t1", "its name is not like"},
        {"Total\t\t100\t1\t1", "not a function of MAQAO's"},
        {"the rest of a wrapped line", "it has no figures"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const Profile *profile = read_text(
            arena_printf(arena, "%s►f\tx\t9\t2\t4\n%s\n○h\tx\t1\t1\t1\n", HEADER, rows[i][0]));
        assert_int_equal(profile->rows.count, 2);
        assert_contains(warnings_text(), "report.txt, line 3: row left out: ");
        assert_contains(warnings_text(), rows[i][1]);
    }
}

TEST(loops_never_go_to_another_function)
{
    const Profile *profile = read_text(HEADER "►f\tx\t9\t2\t4\n►g+\tx\t??\t2\t4\n"
                                              "○Loop 1 - a.c:1-2 - x\t\t8\t1\t4\n"
                                              "○Loop 2 - a.c:4-5 - x\t\t3\t1\t4\n"
                                              "○h\tx\t9\t2\t4\n○Loop 3 - a.c:7-8 - x\t\t2\t1\t4\n");
    assert_ptr_equal(loop_numbered(profile, 1)->function, row_named(profile, "g"));
    assert_figure(row_named(profile, "g")->figures->coverage, 11);
    assert_string_equal(loop_numbered(profile, 3)->function->name, "unknown_function");
    assert_contains(warnings_text(), "line 7: this loop does not follow its function's row");
}

static const char *repeated(const char *start, const char *part, size_t count)
{
    Text text = {.arena = arena};
    text_add(&text, start);
    for (size_t i = 0; i < count; i++)
        text_add(&text, part);
    return text_string(&text);
}

TEST(a_flood_of_bad_rows_is_counted)
{
    read_text(repeated("Name\tTime (s)\n○f\t1\n", "○g\t?\n", 250));
    assert_int_equal(context->warnings.count, 101);
    assert_contains(warnings_text(), "150 more rows were left out");
}

TEST(refusals_name_their_cause)
{
    assert_string_equal(refusal_of_path("gone.txt"),
                        "gone.txt: cannot read the report: No such file or directory");
    static const char *const reports[][2] = {
        {"", "the report is empty"},
        {"\xEF\xBB\xBF \r\n", "the report is empty"},
        {HEADER, "the report has no rows"},
        {HEADER "○f\tx\tmany\t1\t1\n",
         "line 2: no row can be read, starting with this one: \"many\""},
        {"Name,Age\nAda,36\n", "not a MAQAO \"Functions and Loops\" table"},
        {"Loop id\tSource Location\tCoverage (%)\n", "this is MAQAO's \"Loops\" table"},
        {"Name\tNb Threads\nf\t1\n",
         "line 1: the table has no column with the functions' coverage"},
        {HEADER "○f\tx\t1\t1\t1\n" HEADER, "line 3: a second table starts here"},
        {"\xFF\xFEN", "the report is UTF-16"},
        {HEADER "caf\xE9\tx\t1\t1\t1\n", "line 2: the report is not UTF-8 (byte 0xE9)"},
    };
    for (size_t i = 0; i < COUNT_OF(reports); i++)
        assert_contains(refusal_of_text(reports[i][0]), reports[i][1]);
    write_bytes("report.xlsx", "PK\3\4\0\0", 6);
    assert_contains(refusal_of_path("report.xlsx"), "NUL bytes");
}

TEST(limits)
{
    write_file("large.txt", "");
    REQUIRE(truncate("large.txt", REPORT_MOST_BYTES + 1) == 0);
    assert_contains(refusal_of_path("large.txt"), "larger than the limit of 256 MiB");
    assert_contains(refusal_of_text(repeated("Name\tCoverage\n", "f\t1\n", REPORT_MOST_ROWS + 1)),
                    "more rows than the limit of 1000000");
    assert_contains(refusal_of_text(repeated("Name", "\tCoverage", REPORT_MOST_RUNS + 1)),
                    "more runs than the limit of 1000");
    // Refused by the count of its lines, before the rows that are too short could be left out.
    const char *wide = repeated("Name", "\tCoverage", REPORT_MOST_RUNS);
    assert_contains(
        refusal_of_text(repeated(wide, "\nf\t1", REPORT_MOST_FIGURES / REPORT_MOST_RUNS + 1)),
        "rows times its runs pass the limit of 16000000");
    static const char start[] = "Name\tCoverage\n►f\t1\n", branch[] = "►Loop 1 - a.c:1-2 - x\t0\n";
    assert_int_equal(read_text(repeated(start, branch, MOST_NESTING))->rows.count,
                     MOST_NESTING + 1);
    assert_contains(refusal_of_text(repeated(start, branch, MOST_NESTING + 1)),
                    "deeper than the limit of 1000 levels");
}

RUN_TESTS(CASE(coverage_alone), CASE(wall_time_alone), CASE(maximum_and_threads_alone),
          CASE(run_is_as_long_as_its_slowest_row), CASE(unknown_columns_make_no_run),
          CASE(full_width_brackets_make_no_run), CASE(runs_of_one_size_are_compared),
          CASE(collapsed_branches_have_no_children), CASE(comparison_from_a_spreadsheet),
          CASE(other_numbers_settle_the_decimal_mark), CASE(markdown_escapes),
          CASE(efficiency_of_an_unknown_run_is_not_guessed),
          CASE(row_that_lost_a_figure_is_not_shifted), CASE(tabs_that_were_merged),
          CASE(each_unreadable_row_is_reported), CASE(loops_never_go_to_another_function),
          CASE(a_flood_of_bad_rows_is_counted), CASE(refusals_name_their_cause), CASE(limits))
