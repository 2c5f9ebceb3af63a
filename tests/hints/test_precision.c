#include "ovannotate/model/precision.h"
#include "said.h"

#include <math.h>

static Figures measured(double seconds)
{
    Figures figures = figures_absent();
    figures.coverage = 10 * seconds;
    figures.max_seconds = figures.wall_seconds = seconds;
    figures.threads = 1;
    return figures;
}

TEST(a_figure_needs_ten_samples)
{
    Run run = {.seconds = 10, .threads = 1};
    Figures few = measured(0.04), enough = measured(0.05);
    assert_false(figures_are_reliable(&few, &run));
    assert_true(figures_are_reliable(&enough, &run));
    run.sample_seconds = 0.001;
    assert_true(seconds_are_reliable(0.01, &run));
    assert_false(seconds_are_reliable(NAN, &run));
}

TEST(an_estimate_needs_more_than_the_last_digit_of_a_coverage)
{
    Run run = {.seconds = 20, .threads = 128};
    Figures figures = figures_absent();
    figures.threads = 1;
    figures.wall_seconds = 0;
    figures.coverage = 0.02;
    assert_false(figures_are_reliable(&figures, &run));
    figures.coverage = 0.0213;
    assert_true(figures_are_reliable(&figures, &run));
    figures.coverage = 0.21;
    figures.wall_seconds = 0.04;
    assert_true(figures_are_reliable(&figures, &run));
}

TEST(a_difference_must_exceed_what_sampling_explains)
{
    Run run = {.seconds = 10, .threads = 1}, longer = {.seconds = 10.2};
    Figures base = measured(1), near = measured(1.1), far = measured(1.3), none = figures_absent();
    assert_false(difference_is_reliable(&base, &run, &near, &run));
    assert_true(difference_is_reliable(&base, &run, &far, &run));
    assert_true(difference_is_reliable(&none, &run, &base, &run));
    assert_true(run_difference_is_reliable(&run, &longer));
    longer.seconds = 10.02;
    assert_false(run_difference_is_reliable(&run, &longer));
}

TEST(a_run_is_too_short_under_200_samples)
{
    assert_true(run_is_too_short(&(Run){.seconds = 0.9}));
    assert_false(run_is_too_short(&(Run){.seconds = 1}));
    assert_false(run_is_too_short(&(Run){.seconds = 0.9, .sample_seconds = 0.001}));
    assert_false(run_is_too_short(&(Run){.seconds = NAN}));
}

TEST(no_hint_rests_on_one_sample)
{
    write_file("a.c", "void big(void)\n{\n}\nvoid tiny(void)\n{\n}\n");
    write_file("report.txt", "Name\tModule\tCoverage run_0 (%)\tMax Time Over Threads run_0 "
                             "(s)\tTime w.r.t. Wall Time run_0 (s)\tNb Threads run_0\n"
                             "○MPI_Recv\tlibmpi.so.40\t60\t0.12\t0.09\t8\n○big\tapp\t39.5\t0.07\t0."
                             "06\t8\n○tiny\tapp\t0.5\t0.01\t0.00\t1\n");
    Outcome outcome = OVANNOTATE("report.txt", "--format", "terminal", "--fail-on", "serial");
    assert_int_equal(outcome.status, 0);
    assert_lacks(outcome.out, "could save");
    assert_contains(outcome.err, "the run is too short");
}

TEST(no_gain_rests_on_the_last_digit_of_a_coverage)
{
    write_file("a.c", "void big(void)\n{\n}\nvoid tiny(void)\n{\n}\nvoid setup(void)\n{\n}\n");
    write_file(
        "report.txt",
        "Name\tModule\tCoverage run_0 (%)\tTime w.r.t. Wall Time run_0 (s)\tNb Threads run_0\n"
        "○big\tapp\t99.71\t37.78\t64\n○tiny\tapp\t0.02\t0.01\t1\n○setup\tapp\t0.27\t0.10\t1\n");
    const Hotspots *hotspots = ANALYSE("report.txt");
    assert_true(site_of_row(hotspots, 1)->shown);
    assert_false(row_has_hint(hotspots, 1, "serial"));
    assert_true(row_has_hint(hotspots, 2, "serial"));
    assert_string_equal(JSON_STRING(OVANNOTATE_JSON("report.txt"), "/sites/1/label"),
                        "#2 ~6.55 s, 17.3%");
}

RUN_TESTS(CASE(a_figure_needs_ten_samples),
          CASE(an_estimate_needs_more_than_the_last_digit_of_a_coverage),
          CASE(a_difference_must_exceed_what_sampling_explains),
          CASE(a_run_is_too_short_under_200_samples), CASE(no_hint_rests_on_one_sample),
          CASE(no_gain_rests_on_the_last_digit_of_a_coverage))
