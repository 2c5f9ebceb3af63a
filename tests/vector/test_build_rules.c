// The rules that need no source: vector-flags and vector-ratio.
#include "fixture.h"

#include "hints/vector/evidence.h"

#include "ovannotate/toolchain/toolchain.h"

#include <math.h>

static const char *findings_for(const char *compiler_options)
{
    return hints_of_body("for (i = 0; i < n; i++) // hot\na[i] = b[i];", compiler_options).findings;
}

TEST(faults_in_the_flags_are_findings)
{
    assert_contains(findings_for("GNU C17 12.2.0 -march=native -g"),
                    "1 hotspot with 100.0% of CPU time was compiled without any -O flag");
    assert_contains(findings_for("clang version 16 clang -O3 -O0 -mavx2"), "with -O0");
    assert_contains(findings_for("GNU C17 9.4.0 -march=skylake -O2"),
                    "gcc 9 vectorizes only omp simd");
    assert_contains(findings_for(PLAIN_GCC " -fno-tree-vectorize"), "turns the vectorizer off");
    assert_contains(findings_for("GNU C17 12.2.0 -mtune=generic -march=x86-64 -O3"),
                    "-march=native");
    assert_contains(findings_for("GNU C17 12.2.0 -mlittle-endian -mabi=lp64 -O3"),
                    "add -mcpu=native");
    assert_contains(findings_for("GNU C17 11.4.1 -mtune=generic -march=x86-64-v2 -O3"), "128-bit");
    assert_contains(findings_for("GNU C17 15.2.0 -march=znver4 -O2"),
                    "gcc 15 vectorizes few loops");
    assert_contains(findings_for("GNU C17 12.2.0 -march=znver3 -Os"), "with -Os");
    assert_contains(findings_for("Intel(R) oneAPI DPC++/C++ Compiler 2024.0.0 icx -g -xHost"),
                    "take as -O0");
    assert_contains(hints_of_body("#pragma omp simd\nfor (i = 0; i < n; i++) // hot\na[i] = b[i];",
                                  "GNU C17 13.1.0 -march=skylake -O3")
                        .findings,
                    "add -fopenmp-simd");
}

TEST(good_or_unknown_flags_are_none)
{
    const char *const *options =
        WORDS(PLAIN_GCC, CUT_OFF, "", "GNU C17 12.2.0", "clang version 16.0.3",
              "GNU C17 9.4.0 -march=skylake -O2 -ftree-vectorize", "icx -g -O -xHost",
              "--intel -x host nbody.c", "Intel(R) Fortran 24.0 -xCORE-AVX512",
              "clang -O2 -march=znver4");
    for (; *options; options++)
        assert_string_equal(findings_for(*options), "");
    assert_string_equal(
        hints_of_body("#pragma omp simd\nfor (i = 0; i < n; i++) // hot\na[i] = b[i];",
                      "GNU C17 13.1.0 -march=skylake -O2 -fopenmp")
            .findings,
        "");
}

TEST(a_later_flag_undoes_fast_math)
{
    assert_true(build_from_report(arena, PLAIN_GCC " -O3 -Ofast").reorders_sums);
    assert_true(build_from_report(arena, PLAIN_GCC " -ffast-math -O3").reorders_sums);
    for (const char *const *flags = WORDS("-Ofast -O3", "-ffast-math -fno-fast-math"); *flags;
         flags++) {
        Build build = build_from_report(arena, arena_printf(arena, PLAIN_GCC " %s", *flags));
        assert_false(build.reorders_sums || build.ignores_errno || build.ignores_traps);
    }
}

TEST(a_later_flag_undoes_openmp)
{
    assert_true(build_from_report(arena, PLAIN_GCC " -fno-openmp -fopenmp").obeys_simd);
    assert_true(build_from_report(arena, PLAIN_GCC " -fopenmp-simd -fno-openmp").obeys_simd);
    Build build = build_from_report(arena, PLAIN_GCC " -fopenmp -fno-openmp -fno-openmp-simd");
    assert_false(build.openmp || build.obeys_simd);
}

TEST(a_language_after_x_is_no_processor)
{
    assert_false(build_from_report(arena, "gfortran -O3 -x f95-cpp-input").has_target);
    assert_false(build_from_report(arena, "clang -O3 -xhip").has_target);
    assert_true(build_from_report(arena, "icx -O3 -x common-avx512").has_target);
}

TEST(wrapped_flags_after_the_dashes_count_like_plain_ones)
{
    write_file("flags.rsp", "-O3 -ffast-math -Wp,-DN=2");
    BuildOptions options = {.flags = command_split(arena, "@flags.rsp")};
    Tree *tree = tree_create(context, &(TreeOptions){0});
    const SourceFile *file = tree_add(context, tree, ".", "k.c");
    Toolchain *toolchain = toolchain_open(context, &options, tree);
    Build build = toolchain_build(toolchain, NULL, file);
    assert_true(build.whole && build.reorders_sums);
    Table macros = toolchain_macros(toolchain, arena, NULL, file);
    REQUIRE(table_find_string(&macros, "N"));
    assert_string_equal(table_find_string(&macros, "N"), "2");

    options.flags = command_split(arena, "-O3 @lost.rsp");
    assert_false(toolchain_build(toolchain_open(context, &options, tree), NULL, file).whole);
}

static bool check_ratio(Vectorization measured, const char *compiler_options, Hint *hint)
{
    HotLoop hot = {&(Site){.seconds = 10}, .build = build_from_report(arena, compiler_options)};
    return ratio_check(arena, &measured, &hot, hint);
}

TEST(the_ratio_counts_on_half_of_the_modelled_saving)
{
    Hint hint;
    REQUIRE(check_ratio((Vectorization){5.7, 14.6, 5}, PLAIN_GCC, &hint));
    assert_contains(hint.evidence,
                    "of its instructions are vector instructions; MAQAO models 5.0x");
    assert_near(hint.gain_seconds, 4, 1e-9);
    assert_false(check_ratio((Vectorization){100, 100, 1}, PLAIN_GCC, &hint));
    assert_false(check_ratio((Vectorization){0, 12.5, 1.2}, PLAIN_GCC, &hint));
    assert_false(check_ratio((Vectorization){0, 12.5, NAN}, PLAIN_GCC, &hint));
}

TEST(the_ratio_names_what_else_the_machine_code_shows)
{
    Hint hint;
    REQUIRE(check_ratio((Vectorization){0, 12, 4, .strided = 2, .indirect = 1}, PLAIN_GCC, &hint));
    assert_contains(hint.evidence,
                    "1 of its streams goes through an index, 2 of its streams have gaps");
    REQUIRE(check_ratio((Vectorization){0, 12, 4, .divider_percent = 95}, PLAIN_GCC, &hint));
    assert_contains(hint.advice, "divide less");
}

TEST(a_narrow_vector_loop_is_told_of_the_width_unless_it_was_asked_for)
{
    Hint hint;
    REQUIRE(check_ratio((Vectorization){99, 50, 1.9}, PLAIN_GCC, &hint));
    assert_null(hint.advice);
    REQUIRE(check_ratio((Vectorization){99, 50, 1.9}, PLAIN_GCC " -march=knm", &hint));
    assert_null(hint.advice);
    REQUIRE(check_ratio((Vectorization){99, 50, 1.9}, PLAIN_GCC " -march=znver4", &hint));
    assert_null(hint.advice);
    REQUIRE(check_ratio((Vectorization){99, 50, 1.9}, PLAIN_GCC " -march=icelake-server", &hint));
    assert_contains(hint.advice, "-mprefer-vector-width=512");
    REQUIRE(check_ratio((Vectorization){99, 50, 1.9},
                        PLAIN_GCC " -march=icelake-server -mprefer-vector-width=512", &hint));
    assert_null(hint.advice);
}

static const char *rules_when_measured(const char *ratio_and_speedup)
{
    write_file(
        "k.c",
        "void kernel(int n, double *a, int *p) {\nfor (int i = 0; i < n; i++)\na[p[i]] += 1;\n}\n");
    write_file("xp/shared/lprof_npsu_run_0/lprof_functions.csv",
               "function_id;module;function_name;source_info;time_p;time_s;time_s_max;nb_threads;\n"
               "1;exec;kernel;k.c:1-4;100;10;10;1;\n");
    write_file("xp/shared/lprof_npsu_run_0/lprof_loops.csv",
               "loop_id;module;function_name;function_id;source_info;level;time_p;time_s;time_s_"
               "max;nb_threads;\n"
               "7;exec;kernel;1;k.c:2-3;Single;100;10;10;1;\n");
    write_file(
        "xp/static_data/cqa/exec_7_cqa.csv",
        arena_printf(arena,
                     "path ID;packed ratio all;cycles L1;cycles L1 if fully vectorized\nAVG;%s;1\n",
                     ratio_and_speedup));
    return hints_with(WORDS("xp")).rules;
}

TEST(a_loop_that_was_measured_as_vectorized_keeps_only_the_hints_on_memory)
{
    assert_string_equal(rules_when_measured("0;4"), "gather ratio");
    assert_string_equal(rules_when_measured("70;2"), "gather ratio");
    assert_string_equal(rules_when_measured("100;1"), "gather");
}

// The loop does not parse, so its operations and bytes are known from CQA alone.
static const char *said_with_counts(const char *operations_bytes_and_indirect)
{
    write_file("k.c", "void kernel(int n, vector a) {\nfor (int i = 0; i < n; i++)\n"
                      "a.at[i] += missing[i];\n}\n");
    write_file("xp/shared/lprof_npsu_run_0/lprof_functions.csv",
               "function_id;module;function_name;source_info;time_p;time_s;time_s_max;nb_threads;\n"
               "1;exec;kernel;k.c:1-4;100;10;10;1;\n");
    write_file("xp/RESULTS/exec_one_html/fcts_and_loops.html",
               "<table><tr><th>Name</th><th>Module</th><th>Coverage (%)</th>"
               "<th>Max Time Over Threads (s)</th><th>Nb Threads</th><th>GFLOPS</th></tr>"
               "<tr id='_tr_9_1'><td data-_p='exec_1'>►kernel</td><td>exec</td>"
               "<td>100</td><td>10</td><td>1</td><td>1</td></tr>"
               "<tr id='_tr_9_1_1'><td data-_p='exec_7'>○Loop 7 - k.c:2-3 - exec</td><td></td>"
               "<td>100</td><td>10</td><td>1</td><td>1</td></tr></table>");
    write_file("xp/static_data/cqa/exec_7_cqa.csv",
               arena_printf(arena,
                            "path ID;packed ratio all;nb total FP operations;bytes loaded or "
                            "stored;stride_indirect\nAVG;0;%s\n",
                            operations_bytes_and_indirect));
    return hints_with(WORDS("xp")).all;
}

TEST(the_machine_codes_counts_show_that_memory_bounds_a_loop)
{
    assert_contains(said_with_counts("2;24;0"),
                    "memory-bound: an iteration has 2 floating-point operations for 24 bytes, so "
                    "by its GFLOPS the loop moves about 12 GB/s");
    assert_lacks(said_with_counts("2;24;1"), "memory-bound");
    assert_lacks(said_with_counts("24;24;0"), "memory-bound");
}

RUN_TESTS(CASE(the_machine_codes_counts_show_that_memory_bounds_a_loop),
          CASE(the_ratio_names_what_else_the_machine_code_shows),
          CASE(faults_in_the_flags_are_findings), CASE(good_or_unknown_flags_are_none),
          CASE(a_later_flag_undoes_fast_math), CASE(a_later_flag_undoes_openmp),
          CASE(a_language_after_x_is_no_processor),
          CASE(wrapped_flags_after_the_dashes_count_like_plain_ones),
          CASE(the_ratio_counts_on_half_of_the_modelled_saving),
          CASE(a_narrow_vector_loop_is_told_of_the_width_unless_it_was_asked_for),
          CASE(a_loop_that_was_measured_as_vectorized_keeps_only_the_hints_on_memory))
