// Annotated copies keep the source, and compile to the same code.
#include "fixture.h"

#include <string.h>

static const char hostile[] =
    "a */ b /* c ?\?/ it's \"q\" TWICE(x \xFF \xE2\x80\xAE vim: ts=1 \x1B[2J\nend \\";

// With every construct a site, and hostile text in all that a report can put into a comment.
static const char *annotate_everything(const char *name, const char *source)
{
    Fixture *fixture = fixture_open();
    fixture->profile.kind = REPORT_COMPARISON;
    fixture_add_run(fixture, hostile, 50, 8);
    const SourceFile *file = fixture_file(fixture, name, source);
    ARRAY_EACH (construct, &file->outline->constructs) {
        Site *site = fixture_site_at(fixture, *construct, NULL, 12);
        site->inferred = true;
        site->instance = site->evidence = hostile;
        fixture_hint(&site->hints, "imbalance", hostile, hostile, 1);
    }
    REQUIRE(write_folder(&fixture->output));
    return read_file(path_join(arena, "out", name));
}

static const char *compile(const char *folder, const char *const *command)
{
    Strings words = strings_of(WORDS("env", "-C", folder));
    for (; *command; command++)
        ARRAY_PUSH(arena, &words, *command);
    for (const char *const *flag = WORDS("-fopenmp", "-Werror", "-S", "-o", "-"); *flag; flag++)
        ARRAY_PUSH(arena, &words, *flag);
    ARRAY_PUSH(arena, &words, NULL);
    return run_successfully(words.items);
}

static void check_same_code(const char *const *command)
{
    const char *original = compile("src", command);
    assert_contains(original, ".globl");
    assert_string_equal(compile("out", command), original);
}

// Each line is the original with at most one piece put in. `marked` lists those that got one.
static void check_lines(const char *source, const char *copy, const char *marked)
{
    Strings before = lines_of(source), after = lines_of(copy);
    Text found = {.arena = arena};
    REQUIRE(after.count > before.count);
    for (size_t i = 0; i < before.count; i++) {
        const char *old = before.items[i], *new = after.items[i];
        size_t kept = 0;
        while (old[kept] && old[kept] == new[kept])
            kept++;
        assert_true(ends_with(new + kept, old + kept));
        if (strstr(new, " HOT #"))
            text_addf(&found, "%s%zu", found.length ? " " : "", i + 1);
        else
            assert_string_equal(new, old);
    }
    assert_string_equal(text_string(&found), marked);
}

TEST(a_copy_has_short_comments_and_the_details_at_its_end)
{
    Fixture *fixture = fixture_open();
    SourceFile *file = fixture_file(fixture, "solver/relax.c", relax_source);
    Site *region = fixture_site(fixture, file, 3, NULL, 40);
    Site *loop = fixture_site(fixture, file, 4, region, 30);
    fixture_site(fixture, file, 11, NULL, 0.5)->shown = false;
    fixture_hint(&region->hints, "imbalance", "threads differ", "balance them", 4);
    fixture_hint(&loop->hints, "vector-gather", "u is gathered", "balance them", 0)->at.line = 7;
    Hint *finding = fixture_hint(&fixture->hotspots.hints, "runtime-wait", "threads wait", NULL, 0);
    ARRAY_PUSH(arena, &finding->sites, region);
    REQUIRE(write_folder(&fixture->output));

    const char *copy = read_file("out/solver/relax.c");
    assert_contains(
        copy,
        "\n#pragma omp parallel for /* HOT #1 40.00 s, 40.0%; imbalance: in brief, imbalance */\n"
        "    for (int i = 0; i < n; i++) { /* HOT 30.00 s, 30.0% in #1 */\n");
    assert_contains(copy, "u[index[j]]; /* HINT vector-gather: in brief, vector-gather */\n");
    assert_int_equal(count_of(copy, "HOT"), 2);
    assert_contains(copy, " * Line 3: #1 parallel");
    assert_contains(copy,
                    " *   imbalance: threads differ; could save 4.00 s\n *     -> balance them\n");
    assert_contains(copy, " *   vector-gather at line 7: u is gathered\n");
    assert_int_equal(count_of(copy, "balance them"), 1);
    assert_true(ends_with(copy, " * Whole run:\n *   runtime-wait: threads wait (see #1)\n */\n"));
}

TEST(c_compiles_the_same)
{
    const char *source = "#define TEXT(x) #x\n"
                         "#define EACH(i, n) for (int i = 0; i < n; i++)\n"
                         "int puts(const char *);\n"
                         "int sum(int *v, int n) // a comment\n"
                         "{\n"
                         "    int s = __LINE__;\n"
                         "#pragma omp parallel for \\\n"
                         "    reduction(+ : s)\n"
                         "    for (int i = 0; i < n; i++) /* goes on\n"
                         "        to here */ s += v[i];\n"
                         "#pragma omp parallel fo\\\n"
                         "r\n"
                         "    EACH(i, n) v[i] = s /\n"
                         "        2;\n"
                         "    while (n--) puts(\"split \\\n"
                         "string\");\n"
                         "    while (s--) puts(TEXT(a+\\\n"
                         "b));\n"
                         "    _Pragma(\"omp parallel\") puts(\"/*\");\n"
                         "    return s + __LINE__;\n"
                         "}";
    const char *copy = annotate_everything("hard.c", source);
    check_lines(source, copy, "4 7 9 11 13 15 17 19");
    check_same_code(WORDS("cc", "-Wall", "hard.c"));
    check_same_code(WORDS("cc", "-Wall", "-std=c11", "hard.c"));
    assert_lacks(copy, " vim:");
    for (const char *at = copy; *at; at++)
        assert_true(*at == '\n' || (*at >= ' ' && *at <= '~'));
}

TEST(trigraphs_and_a_last_backslash_continue_lines)
{
    const char *source = "void clear(int *v)\n"
                         "{\n"
                         "    for (int i = 0; ?\?/\n"
                         "         i < 9; i++) v[i] = 0;\n"
                         "}\n"
                         "#define NOTHING \\\n";
    assert_contains(annotate_everything("old.c", source), " */?\?/\n");
    assert_string_equal(RUN("env", "-C", "out", "cc", "-std=c11", "-w", "-E", "-P", "old.c"),
                        RUN("env", "-C", "src", "cc", "-std=c11", "-w", "-E", "-P", "old.c"));
}

TEST(cxx_compiles_the_same)
{
    const char *source =
        "extern \"C\" int puts(const char *);\n"
        "template <class F> void each(F body) { for (int i = 0; i < 1'000; i++) body(i); }\n"
        "void greet(int n)\n"
        "{\n"
        "    for (; n; n--) puts(R\"(first\n"
        "second)\"); while (n++ < 9) puts(R\"x(third\n"
        ")x\");while(n--)puts(R\"(fourth\n"
        ")\");\n"
        "    each([](int) { puts(\"*/\"); });\n"
        "}\n";
    check_lines(source, annotate_everything("raw.cpp", source), "2 3 5 6 9");
    check_same_code(WORDS("c++", "-Wall", "raw.cpp"));
}

TEST(bytes_and_line_ends_are_kept)
{
    const char *source = "\xEF\xBB\xBFvoid f(int n) /* d\xE9j\xE0 */\r\n{\r\n#pragma omp parallel "
                         "\\\r\n\tif (n)\r\n\tf(n - 1);\r\n}\r\n";
    const char *copy = annotate_everything("dos.c", source);
    check_lines(source, copy, "1 3");
    assert_int_equal(count_of(copy, "\r\n"), count_of(copy, "\n"));
    assert_int_equal(count_of(copy, "\r"), count_of(copy, "\n"));
    check_same_code(WORDS("cc", "dos.c"));
}

TEST(free_form_fortran_compiles_the_same)
{
    const char *source = arena_printf(arena,
                                      "subroutine flow(u, n)\n"
                                      "  integer :: n, i\n"
                                      "  real :: u(n)\n"
                                      "  !$omp parallel do &\n"
                                      "  !$omp& private(i)\n"
                                      "  do i = 1, & ! it's continued\n"
                                      "      n\n"
                                      "    u(i) = 0\n"
                                      "  end do\n"
                                      "%132s\n"
                                      "%131s\n"
                                      "    u(i) = 1\n"
                                      "  end do\n"
                                      "  do i = 1, n; print *, 'a text ! that &\n"
                                      "    &goes on'; end do\n"
                                      "end subroutine",
                                      "!$omp parallel do", "do i = 1, n");
    check_lines(source, annotate_everything("flow.f90", source), "1 4 6 10 11");
    check_same_code(
        WORDS("gfortran", "-Wall", "-Werror=line-truncation", "-std=f2008", "flow.f90"));
    check_same_code(WORDS("gfortran", "-cpp", "flow.f90"));
}

TEST(fixed_form_fortran_compiles_the_same)
{
    const char *source = arena_printf(arena,
                                      "      SUBROUTINE OLD(A, N)\n"
                                      "      REAL A(N)\n"
                                      "C$OMP PARALLEL DO%55s\n"
                                      "C$OMP& SHARED(A)\n"
                                      "%72s\n"
                                      "         A(I) = 0\n"
                                      "   10 CONTINUE\n"
                                      "      DO 20 I = 1,\n"
                                      "     &   N\n"
                                      "   20 A(I) = 1\n"
                                      "      DO I = 1, N; PRINT *, 'PADDED TO\n"
                                      "     &COLUMN 72'; END DO\n"
                                      "      DO I = 1, N; CALL SHOW(44HA HOLLERITH\n"
                                      "     &TEXT); END DO\n"
                                      "      END\n",
                                      "PRIVATE(I)", "DO 10 I = 1, N");
    const char *copy = annotate_everything("old.f", source);
    check_lines(source, copy, "1 3 5 8");
    check_same_code(WORDS("gfortran", "-std=legacy", "-Werror=line-truncation", "old.f"));
    Strings details = lines_of(copy + strlen(copy) / 2);
    ARRAY_EACH (line, &details)
        assert_in_range(strlen(*line), 0, 72);
}

TEST(preprocessed_fortran_compiles_the_same)
{
    const char *source = "#define TWICE(a, b) (2 * a * b)\n"
                         "subroutine scale(u, n)\n"
                         "  integer :: n, i\n"
                         "  real :: u(n)\n"
                         "  do i = 1, \\\n"
                         "    n\n"
                         "    u(i) = TWICE(u(i), 3)\n"
                         "  end do\n"
                         "end subroutine\n";
    const char *copy = annotate_everything("scale.F90", source);
    check_lines(source, copy, "2");
    check_same_code(WORDS("gfortran", "-Wall", "scale.F90"));
    RUN("cc", "-E", "-Werror", "-x", "c", "out/scale.F90");
}

RUN_TESTS(CASE(a_copy_has_short_comments_and_the_details_at_its_end), CASE(c_compiles_the_same),
          CASE(trigraphs_and_a_last_backslash_continue_lines), CASE(cxx_compiles_the_same),
          CASE(bytes_and_line_ends_are_kept), CASE(free_form_fortran_compiles_the_same),
          CASE(fixed_form_fortran_compiles_the_same), CASE(preprocessed_fortran_compiles_the_same))
