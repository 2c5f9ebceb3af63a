#include "ovannotate/read/read.h"
#include "support.h"

static const Profile *read_experiment(const char *chain_rows)
{
    write_file("x/RESULTS/app_one_html/fcts_and_loops.html",
               "<table class='_treed_table'><tr><th>Name</th><th>Module</th><th>Coverage (%)</th>"
               "<th>Time (s)</th></tr>\n<tr id='_tr_1_1'><td data-_p='libm.so.6_7'>○sqrt</td>"
               "<td>libm.so.6</td><td>100</td><td>2</td></tr></table>");
    write_file("x/shared/lprof_npsu_run_0/lprof_functions.csv",
               "function_id;module;function_name;time_p;time_s;\n7;libm.so.6;sqrt;100;2;\n");
    write_file("x/shared/lprof_npsu_run_0/lprof_categorization.csv",
               "Node;Process;Thread;Nb Cycle Events;Time (s);\n_ALL;_ALL;_ALL;2010;2;\n"
               "n;5;5;2000;2;\nn;5;6;10;1.5;\n");
    write_file("x/RESULTS/app_one_html/modals/fct_libm.so.6_7_callchains.html",
               arena_printf(arena,
                            "<table><tr><th>Coverage (%%)</th><th>Name</th><th>Source Location</th>"
                            "<th>Module</th></tr>%s</table>",
                            chain_rows));
    Strings reports = strings_of(WORDS("x"));
    const Profile *profile = profile_read(context, &reports);
    REQUIRE(profile);
    return profile;
}

TEST(a_row_with_a_coverage_starts_a_chain)
{
    const Profile *profile = read_experiment(
        "<tr><td>&#x25CB;75.00</td><td>norm</td><td>a.c:3</td><td>app</td></tr>"
        "<tr><td>&#x25BA;25.00<span>&#43;</span></td><td>main</td><td>a.c:9</td><td>app</td></tr>"
        "<tr><td>&#x25CB;</td><td>__libc_start_main</td><td></td><td>libc.so.6</td></tr>");
    const Row *row = profile->rows.items[0];
    REQUIRE(row->chains.count == 2 && row->chains.items[1].frames.count == 2);
    assert_near(row->chains.items[0].fraction, 0.75, 1e-9);
    const CallFrame *frames = row->chains.items[1].frames.items;
    assert_string_equal(frames[0].function, "main");
    assert_string_equal(frames[0].path, "a.c");
    assert_int_equal(frames[0].line, 9);
    assert_null(frames[1].path);
}

TEST(a_chain_with_a_bad_coverage_is_left_out_whole)
{
    const Profile *profile = read_experiment("<tr><td>○250</td><td>f</td><td>a.c:3</td></tr>"
                                             "<tr><td>○</td><td>main</td><td>a.c:9</td></tr>");
    assert_int_equal(profile->rows.items[0]->chains.count, 0);
}

TEST(the_busiest_thread_gives_the_sampling_period)
{
    assert_near(read_experiment("")->runs.items[0].sample_seconds, 0.001, 1e-9);
}

RUN_TESTS(CASE(a_row_with_a_coverage_starts_a_chain),
          CASE(a_chain_with_a_bad_coverage_is_left_out_whole),
          CASE(the_busiest_thread_gives_the_sampling_period))
