// Real recordings, against the programs' own CPU clocks and against perf report. No wall time is
// compared, so a loaded machine gives the same results.
#include "analysis.h"
#include "recordings.h"

#include "ovannotate/base/files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SITES = 10, MOST_POINTS_APART = 3 };

static void build(const char *compiler, const char *level, const char *source, const char *flag)
{
    require_perf();
    write_file("forall.hpp", read_file(project_path("tests/perf/data/forall.hpp")));
    write_file(source, read_file(project_path(path_join(arena, "tests/perf/data", source))));
    RUN(compiler, level, flag, "-g", "-fopenmp", source, "-lm", "-o", "app");
    setenv("OMP_NUM_THREADS", "2", 1);
    setenv("OMP_WAIT_POLICY", "passive", 1);
}

// Returns what the program prints.
static const char *record(const char *flag)
{
    return RUN("perf", "record", "--no-bpf-event", "-N", "-q", "-e", "cpu-clock", "-F", "2999",
               flag, "--", "./app");
}

static const Site *site_on(const Hotspots *hotspots, const char *source, const char *mark)
{
    unsigned line = line_with(source, mark);
    ARRAY_EACH (site, &hotspots->sites)
        if (same_string((*site)->file->path, source) && (*site)->header.start.line == line)
            return *site;
    test_fail("no site is on line %u of %s", line, source);
}

// The program prints "site seconds". Shares are of the marked hotspots' time, on both sides.
static void check_shares(const char *compiler, const char *level, const char *source)
{
    build(compiler, level, source, ends_with(source, ".f90") ? "-fno-inline" : "-Wall");
    char *printed = (char *)record("-q");
    const Hotspots *hotspots = ANALYSE("perf.data", "--no-hints", "--all");
    const Site *sites[MOST_SITES];
    double clocks[MOST_SITES], clock_total = 0, site_total = 0, worst = 0;
    size_t count = 0;
    for (; count < MOST_SITES && printed[strspn(printed, " \n")]; count++) {
        sites[count] = site_on(hotspots, source,
                               arena_printf(arena, " site %ld", strtol(printed, &printed, 10)));
        clocks[count] = strtod(printed, &printed);
        clock_total += sites[count]->parent ? 0 : clocks[count];
        site_total += sites[count]->parent ? 0 : sites[count]->percent;
    }
    REQUIRE(count >= 5 && site_total > 80);
    for (size_t i = 0; i < count; i++) {
        double sampled = 100 * sites[i]->percent / site_total,
               timed = 100 * clocks[i] / clock_total;
        if (!(fabs(sampled - timed) <= MOST_POINTS_APART))
            test_fail("%s %s: site %zu has %.1f%% of the samples, and %.1f%% by the clock",
                      compiler, level, i, sampled, timed);
        worst = fmax(worst, fabs(sampled - timed));
    }
    print_message("%s %s: %zu sites, at most %.2f points apart\n", compiler, level, count, worst);
}

static void check_levels(const char *compiler, const char *source)
{
    check_shares(compiler, "-O2", source);
    check_shares(compiler, "-O3", source);
}

TEST(shares_agree_with_the_clocks_in_c)
{
    check_levels("gcc", "timed.c");
    check_levels("clang", "timed.c");
}

TEST(shares_agree_with_the_clocks_behind_a_library)
{
    check_levels("g++", "timed.cpp");
    check_levels("clang++", "timed.cpp");
}

TEST(shares_agree_with_the_clocks_in_fortran)
{
    check_levels("gfortran", "timed.f90");
}

// perf report's lines, each "nanoseconds;key".
static Strings report_by(const char *key, const char *filter)
{
    const char *fields = arena_printf(arena, "period,%s", key);
    char *rest = (char *)RUN("perf", "report", "--stdio", "-q", "--no-demangle", "-t", ";",
                             "--sort", key, "-F", fields, filter);
    Strings lines = {0};
    for (const char *line; (line = strsep(&rest, "\n"));)
        if (strchr(line, ';'))
            ARRAY_PUSH(arena, &lines, line);
    return lines;
}

// The seconds of the function rows of that symbol on that thread. NULL and 0 stand for any.
static double seconds_in_rows(const Profile *profile, const char *symbol, unsigned long thread)
{
    double seconds = 0;
    ARRAY_EACH (row, &profile->rows)
        if ((*row)->kind == ROW_FUNCTION && (!symbol || same_string((*row)->symbol, symbol)))
            ARRAY_EACH (time, &(*row)->figures[0].thread_times)
                seconds += !thread || time->thread == thread ? time->seconds : 0;
    return seconds;
}

TEST(totals_by_thread_and_by_function_equal_those_of_perf_report)
{
    build("g++", "-O2", "timed.cpp", "-Wall");
    record("-q");
    const Profile *profile = ANALYSE("perf.data", "--no-hints")->profile;
    Strings threads = report_by("pid", "-q"), functions = report_by("sym", "--dsos=app");
    REQUIRE(threads.count >= 2 && functions.count >= 3);
    ARRAY_EACH (line, &threads)
        assert_near(seconds_in_rows(profile, NULL, strtoul(strchr(*line, ';') + 1, NULL, 10)),
                    strtod(*line, NULL) / 1e9, 1e-9);
    ARRAY_EACH (line, &functions) {
        const char *name = strstr(*line, "[.] ") + strlen("[.] ");
        if (starts_with(name, "_Z") || starts_with(name, "main"))
            assert_near(
                seconds_in_rows(profile, arena_strndup(arena, name, strcspn(name, " ;")), 0),
                strtod(*line, NULL) / 1e9, 1e-9);
    }
}

TEST(a_pipe_and_compression_lose_nothing)
{
    build("gcc", "-O2", "calls.c", "-Wall");
    RUN("sh", "-c", "perf record --no-bpf-event -q -e cpu-clock -o - ./app >perf.data");
    for (int compressed = 0; compressed <= HAVE_ZSTD; compressed++) {
        if (compressed)
            record("-z");
        Strings threads = report_by("pid", "-q");
        REQUIRE(threads.count == 1);
        assert_near(seconds_in_rows(ANALYSE("perf.data", "--no-hints")->profile, NULL, 0),
                    strtod(threads.items[0], NULL) / 1e9, 1e-9);
    }
}

static void check_callers(const Site *work)
{
    const Row *row = work->rows.items[work->rows.count - 1];
    REQUIRE(row->chains.count > 0 && row->chains.items[0].frames.count > 0);
    assert_string_equal(row->chains.items[0].frames.items[0].function, "main");
    assert_int_equal(row->chains.items[0].frames.items[0].line, line_with("calls.c", "the call"));
}

TEST(with_copies_of_the_stack_a_librarys_time_goes_to_the_calling_line)
{
    build("gcc", "-O2", "calls.c", "-fomit-frame-pointer");
    record("-q");
    REQUIRE(ANALYSE("perf.data", "--no-hints")->accounting[0].libraries > 50);
    record("--call-graph=dwarf,512");
    const Hotspots *hotspots = ANALYSE("perf.data", "--no-hints");
    REQUIRE(site_on(hotspots, "calls.c", "longer")->percent > 50);
    REQUIRE(site_on(hotspots, "calls.c", "shorter")->percent > 10);
    check_callers(hotspots->ranked.items[0]);
    write_file("stored.json", RUN(ovannotate_path(), "perf.data", "--format", "json", "--all"));
    assert_near(site_on(ANALYSE("stored.json", "--no-hints"), "calls.c", "longer")->percent,
                site_on(hotspots, "calls.c", "longer")->percent, 0.01);
}

TEST(with_frame_pointers_it_goes_to_the_calling_function)
{
    build("gcc", "-O2", "calls.c", "-fno-omit-frame-pointer");
    record("-g");
    const Hotspots *hotspots = ANALYSE("perf.data", "--no-hints");
    const Site *work = site_on(hotspots, "calls.c", "double work");
    REQUIRE(work->rank == 1 && work->percent > 50);
    check_callers(work);
}

RUN_TESTS(CASE(shares_agree_with_the_clocks_in_c),
          CASE(shares_agree_with_the_clocks_behind_a_library),
          CASE(shares_agree_with_the_clocks_in_fortran),
          CASE(totals_by_thread_and_by_function_equal_those_of_perf_report),
          CASE(a_pipe_and_compression_lose_nothing),
          CASE(with_copies_of_the_stack_a_librarys_time_goes_to_the_calling_line),
          CASE(with_frame_pointers_it_goes_to_the_calling_function))
