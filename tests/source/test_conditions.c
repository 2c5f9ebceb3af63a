// The evaluator of #if, and what a build's flags do to placement.
#include "analysis.h"

#include "ovannotate/source/condition.h"

#define REGION "#pragma omp parallel\n    work();\n"

// g always has a place, without which the analysis would fail.
#define assert_region(expected, ...)                                                          \
    REQUIRE(starts_with(places_of(ANALYSE("report.txt", "--all", "--no-hints", __VA_ARGS__)), \
                        expected " "))

static void check_all(Truth expected, const char *const *conditions)
{
    const char *macros[][2] = {{"LEVEL", "3"}, {"ALIAS", "(LEVEL + 1)"},
                               {"SUM", "1+2"}, {"SELF", "(SELF+SELF)"},
                               {"EMPTY", ""},  {"GPU", MACRO_UNDEFINED}};
    KnownMacros known = {0};
    for (size_t i = 0; i < COUNT_OF(macros); i++)
        *table_slot_string(arena, &known.values, macros[i][0]) = (void *)macros[i][1];
    for (; *conditions; conditions++)
        if (condition_evaluate(*conditions, &known) != expected)
            test_fail("wrong truth for #if %s", *conditions);
}

TEST(conditions_are_true_false_or_unknown)
{
    check_all(TRUTH_TRUE,
              WORDS("LEVEL > 2 && !defined(GPU)", "X || ALIAS * 2 == 8", "defined EMPTY",
                    "1 + 2 * 3 == 7", "8 - 4 - 2 == 2", "-1 < 0", "-1 > 0u", "true",
                    "(0x10L >> 2 | 010) == 12", "7 / 2 % 2", "GPU ? X : ~0", "GPU == 0"));
    check_all(TRUTH_FALSE, WORDS("GPU && X", "X && 0", "!LEVEL", "LEVEL != 3", "1 << 2 <= 3",
                                 "0 && __has_include(<a/b.h>)", "(5 & 3) ^ 1"));
    check_all(TRUTH_UNKNOWN, WORDS("X", "LEVEL && X", "0 && X || Y", "defined(X)", "SUM * 2 == 6",
                                   "SELF", "EMPTY", "1 / 0", "1 << 64", "X ? 0 : 1", "", "(1",
                                   "1 +", "0 .or. 1", "'a' == 97", "F(1"));
}

static void write_choice(const char *before, const char *condition, const char *after)
{
    write_file("a.c", arena_printf(arena,
                                   "%s\nvoid f(void)\n{\n#if %s\n" REGION "#else\n" REGION
                                   "#endif\n}\n%svoid g(void) {}\n",
                                   before, condition, after));
    REPORT("○f._omp_fn.0", "○g");
}

TEST(constant_conditions_need_no_flags)
{
    write_choice("", "X && 1 > 2", "");
    assert_region("a.c:8", "--src", ".");
}

TEST(the_last_flag_for_a_macro_decides)
{
    write_choice("", "LEVEL > 2", "");
    assert_region("ambiguous", "--src", ".");
    assert_region("a.c:5", "--", "-ULEVEL", "-D", "LEVEL=3");
    assert_region("a.c:8", "--", "-DLEVEL=3", "-ULEVEL");
}

TEST(a_defined_macro_may_be_zero)
{
    write_choice("#ifdef MODE", "MODE", "#endif\n");
    assert_region("ambiguous", "--src", ".");
    assert_region("a.c:8", "--", "-DMODE=0");
}

TEST(a_region_proves_openmp_but_not_its_version)
{
    write_choice("", "_OPENMP", "");
    assert_region("a.c:5", "--src", ".");
    write_choice("", "_OPENMP >= 201307", "");
    assert_region("ambiguous", "--src", ".");
}

#define ENTRY(flag) "{\"directory\": \".\", \"file\": \"a.c\", \"command\": \"cc " flag " a.c\"}"

TEST(only_a_named_database_with_one_command_for_the_file_places_rows)
{
    write_choice("", "LEVEL > 2", "");
    write_file("compile_commands.json", "[" ENTRY("-DLEVEL=3") "]");
    assert_region("ambiguous", "--src", ".");
    assert_region("a.c:5", "-p", ".");
    assert_region("a.c:8", "-p", ".", "--", "-DLEVEL=1");
    write_file("compile_commands.json", "[" ENTRY("-DLEVEL=3") "," ENTRY("-DLEVEL=1") "]");
    assert_region("ambiguous", "-p", ".");
}

static const char *place_of_cut_off_name(const char *options)
{
    write_file("a.cpp", "void f(int *a, Grid &grid)\n{\n" REGION "}\n");
    write_file("report.txt", arena_printf(arena,
                                          "Name\tModule\tCoverage (%%)\tNb Threads\tCompilation "
                                          "Options\n○f(int*, Gr...\texec\t50\t8\t%s\n",
                                          options));
    return places_of(ANALYSE("report.txt", "--no-hints"));
}

TEST(simd_directives_alone_make_no_regions)
{
    assert_string_equal(place_of_cut_off_name("clang++ -O2 -fopenmp-simd"), "a.cpp:1");
    assert_string_not_equal(place_of_cut_off_name("clang++ -O2 -fopenmp"), "a.cpp:1");
}

RUN_TESTS(CASE(simd_directives_alone_make_no_regions), CASE(conditions_are_true_false_or_unknown),
          CASE(constant_conditions_need_no_flags), CASE(the_last_flag_for_a_macro_decides),
          CASE(a_defined_macro_may_be_zero), CASE(a_region_proves_openmp_but_not_its_version),
          CASE(only_a_named_database_with_one_command_for_the_file_places_rows))
