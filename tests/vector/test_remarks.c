// --remarks, with what the real compilers print.
#include "fixture.h"

static void write_kernel(const char *path, const char *statement)
{
    write_case(
        path,
        arena_printf(arena,
                     "double elsewhere(double);\n"
                     "double kernel(int n, double *restrict a, double *restrict b, double s) {\n"
                     "    for (int i = 0; i < n; i++)\n"
                     "        b[i] = 2 * b[i];\n"
                     "    for (int i = 0; i < n; i++) { // hot\n"
                     "        %s\n"
                     "    }\n"
                     "    return s;\n"
                     "}\n",
                     statement),
        CUT_OFF);
}

// Skips the test where the compiler is not installed.
static void compile(const char *const *command)
{
    if (run_program(WORDS("sh", "-c", "command -v \"$0\"", command[0]), NULL).status)
        skip();
    Outcome outcome = run_program(command, NULL);
    assert_int_equal(outcome.status, 0);
    write_file("remarks.txt", outcome.err);
}

#define GCC(...) compile(WORDS("gcc", "-O3", "-c", "-fopt-info-vec-optimized-missed", __VA_ARGS__))
#define CLANG(...)                                                                               \
    compile(WORDS("clang", "-O3", "-c", "-Rpass=loop-vectorize", "-Rpass-missed=loop-vectorize", \
                  "-Rpass-analysis=loop-vectorize", __VA_ARGS__))

TEST(gcc_gives_its_reason_on_another_line)
{
    write_kernel("k.c", "a[i] = elsewhere(b[i]);");
    GCC("k.c");
    Result result = HINTS("--remarks", "remarks.txt");
    assert_string_equal(result.rules, "call remark");
    assert_contains(result.messages, "remark@6: gcc did not vectorize this loop: ");
}

TEST(a_success_overrules_the_source)
{
    write_kernel("k.c", "s += a[i];");
    assert_string_equal(HINTS("--src", ".").rules, "reduction");
    GCC("k.c", "-ffast-math");
    Result result = HINTS("--remarks", "remarks.txt");
    assert_string_equal(result.rules, "remark");
    assert_contains(result.messages, "gcc vectorized this loop with ");
}

TEST(clang_in_colour)
{
    write_kernel("k.c", "a[i + 1] = a[i] * b[i] + elsewhere(s);");
    CLANG("k.c", "-fcolor-diagnostics");
    assert_contains(HINTS("--remarks", "remarks.txt").messages,
                    "clang did not vectorize this loop: ");
}

TEST(clang_reports_an_openmp_loop_at_its_directive)
{
    write_case("k.c",
               "void kernel(int n, double *a) {\n#pragma omp simd\n"
               "for (int i = 0; i < n; i++) // hot\na[i] *= 2;\n}\n",
               CUT_OFF);
    CLANG("k.c", "-fopenmp-simd");
    assert_contains(HINTS("--remarks", "remarks.txt").messages, "clang vectorized this loop with ");
}

TEST(a_record_in_a_build_folder_says_what_the_text_says)
{
    write_kernel("k.c", "a[i] = elsewhere(b[i]);");
    write_file("build/deep/notes", "");
    CLANG("k.c", "-fsave-optimization-record", "-o", "build/deep/k.o");
    Result result = HINTS("--remarks", "build");
    if (HAVE_LIBYAML)
        assert_string_equal(result.messages, HINTS("--remarks", "remarks.txt").messages);
    assert_contains(HAVE_LIBYAML ? result.messages : result.err,
                    HAVE_LIBYAML ? "clang did not" : "without libyaml");
}

TEST(gfortran)
{
    write_case("k.f90",
               "subroutine kernel(n, a)\n  integer :: n, i\n  real :: a(n)\n"
               "  do i = 1, n ! hot\n    a(i) = 2 * a(i)\n  end do\nend subroutine\n",
               "");
    compile(WORDS("gfortran", "-O3", "-c", "-fopt-info-vec", "k.f90"));
    assert_contains(HINTS("--remarks", "remarks.txt").messages, "gfortran vectorized this loop");
}

TEST(another_reason_overrules_a_blocker)
{
    write_kernel("k.c", "s += a[i];");
    write_file("remarks.txt",
               "k.c:5:5: remark:\u00a0loop not vectorized: cannot identify array bounds "
               "[-Rpass-analysis=loop-vectorize]\r\n");
    Result result = HINTS("--remarks", "remarks.txt");
    assert_string_equal(result.rules, "remark");
    assert_contains(result.messages, "cannot identify array bounds; if the arrays never overlap");
}

static const char *messages_for_remarks(const char *remarks)
{
    write_kernel("k.c", "a[i] = 2 * b[i];");
    write_file("remarks.txt", remarks);
    return HINTS("--remarks", "remarks.txt").messages;
}

TEST(gcc_8_and_linkers_have_labels_of_their_own)
{
    assert_contains(messages_for_remarks("k.c:5:5: note: loop vectorized\n"),
                    "gcc vectorized this loop");
    assert_contains(messages_for_remarks("k.c:5:5: note: not vectorized: control flow in loop.\n"),
                    "did not vectorize this loop: control flow in loop");
    assert_contains(
        messages_for_remarks(
            "k.c:5:5: vectorized loop (vectorization width: 4, interleaved count: 4)\n"),
        "clang vectorized this loop with 4 lanes");
}

TEST(the_newest_verdict_in_a_file_that_gcc_appended_to_counts)
{
    const char *success = "k.c:5:5: optimized: loop vectorized using 32 byte vectors\n";
    const char *failure = "k.c:5:5: missed: couldn't vectorize loop\nk.c:6:9: missed: not "
                          "vectorized: control flow in loop.\n";
    assert_contains(messages_for_remarks(arena_printf(arena, "%s%s", failure, success)),
                    "gcc vectorized");
    const char *messages = messages_for_remarks(arena_printf(arena, "%s%s", success, failure));
    assert_contains(messages, "gcc did not vectorize");
    assert_contains(messages, "gcc appends to its file");
}

TEST(remarks_of_a_namesake_or_another_loop_are_not_ours)
{
    write_file("src/serial/k.c", "int other;\n");
    write_kernel("src/omp/k.c", "a[i] = b[i];");
    const char *success = ": optimized: loop vectorized using 32 byte vectors\n";
    write_file("remarks.txt", arena_printf(arena,
                                           "/cluster/app/src/serial/k.c:5:5%s../cuda/k.c:5:5%s"
                                           "src/omp/k.c:3:5%s",
                                           success, success, success));
    Result result = HINTS("--remarks", "remarks.txt");
    assert_string_equal(result.rules, "");
    assert_contains(result.err, "none of the 3 remarks is about a hot loop");
    for (const char *const *path = WORDS("/cluster/app/src/omp/k.c", "../src/omp/k.c", "k.c");
         *path; path++) {
        write_file("remarks.txt", arena_printf(arena, "%s:5:5%s", *path, success));
        assert_contains(HINTS("--remarks", "remarks.txt").messages, "with 32-byte vectors");
    }
}

TEST(bad_remarks_are_explained)
{
    write_kernel("k.c", "a[i] = b[i];");
    Outcome outcome = OVANNOTATE("report.txt", "--remarks", "gone.txt");
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, "gone.txt: No such file");
    write_bytes("wide.txt", "k\0.\0c\0", 6);
    assert_contains(OVANNOTATE("report.txt", "--remarks", "wide.txt").err, "not UTF-8 text");
    write_file("k.opt.yaml", "--- !Passed\nPass: loop-vectorize\nDebugLoc: { File: ]\n");
    outcome = OVANNOTATE("report.txt", "--remarks", "k.opt.yaml");
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err,
                    HAVE_LIBYAML ? "k.opt.yaml, line 3: not valid YAML" : "without libyaml");
    assert_contains(HINTS("--remarks", "k.c").err, "k.c: no vectorization remarks here");
}

RUN_TESTS(CASE(gcc_8_and_linkers_have_labels_of_their_own),
          CASE(the_newest_verdict_in_a_file_that_gcc_appended_to_counts),
          CASE(gcc_gives_its_reason_on_another_line), CASE(a_success_overrules_the_source),
          CASE(clang_in_colour), CASE(clang_reports_an_openmp_loop_at_its_directive),
          CASE(a_record_in_a_build_folder_says_what_the_text_says), CASE(gfortran),
          CASE(another_reason_overrules_a_blocker),
          CASE(remarks_of_a_namesake_or_another_loop_are_not_ours), CASE(bad_remarks_are_explained))
