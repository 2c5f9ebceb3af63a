// Thousands of regions in one function, or of hot functions in one file. Work that is done again
// for each row leaves its lists in the arena, so it shows in the memory. The timings are made up.
#include "support.h"

#include <string.h>
#include <sys/resource.h>

enum { FEW = 300, MANY = 3000 };

// Each of `count` loops is on line 3k + 3, in a region of f or, without `suffix`, in a function.
static void write_case(const char *suffix, int count)
{
    Text source = {.arena = arena}, report = {.arena = arena};
    text_addf(&source, "%s\n", suffix ? "void f(double *a, double *b, int *p, int n) {" : "");
    text_add(&report, "Name\tModule\tCoverage (%)\tMax Time Over Threads (s)\n");
    for (int k = 0; k < count; k++) {
        if (suffix)
            text_add(&source, "#pragma omp parallel for\n");
        else
            text_addf(&source, "void f%d(double *a, double *b, int *p, int n) {\n", k);
        text_addf(&source, "for (int i = 0; i < n; i++) a[i] += b[p[i]];\n%s\n", suffix ? "" : "}");
        // clang gives the first region no number.
        const char *name = !k && same_string(suffix, ".omp_outlined.")
                               ? "f.omp_outlined"
                               : arena_printf(arena, "f%s%d", suffix ? suffix : "", k);
        text_addf(&report, "►%s\texec\t0.03\t1\n○Loop %d - k.c:%d-%d - exec\t\t0.03\t1\n", name, k,
                  3 * k + 3, 3 * k + 3);
    }
    text_add(&source, suffix ? "}\n" : "");
    write_file("k.c", text_string(&source));
    write_file("report.txt", text_string(&report));
}

// Returns the peak memory of all runs so far.
static long check_run(const char *suffix, int count, const char *option)
{
    write_case(suffix, count);
    const char *lines =
        RUN(ovannotate_path(), "report.txt", "--all", "--format", "quickfix", option);
    REQUIRE(strstr(lines, arena_printf(arena, "k.c:%d:%d: warning: #%d ", 3 * count - 1,
                                       suffix ? 1 : 6, count)));
    REQUIRE(!strstr(lines, "inferred"));
    struct rusage usage;
    REQUIRE(getrusage(RUSAGE_CHILDREN, &usage) == 0);
    return usage.ru_maxrss;
}

TEST(ten_times_the_rows_take_less_than_ten_times_the_memory)
{
    long most = MANY / FEW * check_run("._omp_fn.", FEW, "-j1");
    assert_in_range(check_run("._omp_fn.", MANY, "-j1"), 0, most);
    assert_in_range(check_run(".omp_outlined.", MANY, "--no-hints"), 0, most);
    assert_in_range(check_run(".extracted.", MANY, "--no-hints"), 0, most);
    assert_in_range(check_run(NULL, MANY, "-j1"), 0, most);
}

RUN_TESTS(CASE(ten_times_the_rows_take_less_than_ten_times_the_memory))
