#include "project.h"

#include "support.h"

#include <unistd.h>

#define HEADER                                                                        \
    "Name\tModule\tCoverage run_0 (%)\tMax Time Over Threads run_0 (s)\t"             \
    "Time w.r.t. Wall Time run_0 (s)\tNb Threads run_0\tDeviation (coverage) run_0\t" \
    "Deviation (walltime) run_0\n"

const char relax_source[] = "// One sweep.\n"
                            "void relax(int n, double *a, const double *b, const int *index)\n"
                            "{\n"
                            "#pragma omp parallel for\n"
                            "\t/* é😀 */ for (int i = 0; i < n; i++)\n"
                            "\t\ta[i] += b[index[i]];\n"
                            "}\n"
                            "\n"
                            "void scale(int n, double *a)\n"
                            "{\n"
                            "\tfor (int i = 0; i < n; i++)\n"
                            "\t\ta[i] *= 2;\n"
                            "}\n";

static const char total_source[] = "double total(int n, const double *a)\n"
                                   "{\n"
                                   "    double sum = 0;\n"
                                   "    #pragma omp parallel for reduction(+ : sum)\n"
                                   "    for (int i = 0; i < n; i++)\n"
                                   "        sum += a[i];\n"
                                   "    return sum;\n"
                                   "}\n";

const char first_report[] =
    HEADER "►relax._omp_fn.0+\texec\t60\t8.00\t6.00\t8\t14.00\t1.40\n"
           "○Loop 1 - relax é.c:5-6 - exec\t\t50\t7.00\t5.00\t8\t14.00\t1.40\n"
           "○total._omp_fn.0\texec\t7\t0.71\t0.70\t8\t0.10\t0.01\n"
           "►scale+\texec\t3\t0.31\t0.30\t8\t0.10\t0.01\n"
           "○Loop 2 - relax é.c:11-12 - exec\t\t2\t0.21\t0.20\t8\t0.10\t0.01\n"
           "○elsewhere\texec\t2\t0.21\t0.20\t8\t0.10\t0.01\n";

const char second_report[] = HEADER "○total._omp_fn.0\texec\t90\t4.55\t4.50\t8\t0.10\t0.01\n";

void project_enter(void)
{
    write_file(PROJECT "/" RELAX, relax_source);
    write_file(PROJECT "/" TOTAL, total_source);
    write_file(PROJECT "/first report.txt", first_report);
    REQUIRE(chdir(PROJECT) == 0);
}

const char *report_of(const char *rows)
{
    return arena_printf(arena, "%s%s", HEADER, rows);
}

void write_experiment(const char *folder, const char *seconds)
{
    write_file(arena_printf(arena, "%s/shared/lprof_npsu_run_0/lprof_functions.csv", folder),
               arena_printf(arena,
                            "function_id;module;function_name;source_info;time_p;time_s;time_s_min;"
                            "time_s_avg;time_s_max;cov_deviation;nb_threads;\n"
                            "1;exec;total._omp_fn.0;total.c:4-6;90;%s;%s;%s;%s;0;8;\n",
                            seconds, seconds, seconds, seconds));
}
