#include "history.h"

#include "ovannotate/base/files.h"

#include <stdlib.h>
#include <string.h>

static const char KERNEL[] = "void smooth(int n, double *x, double *y)\n"
                             "{\n" HOT_LOOP NEIGHBOUR "}\n"
                             "\n"
                             "void multiply(int n, const double *a, const double *v, double *w)\n"
                             "{\n"
                             "    w[0] = 0;\n"
                             "#pragma omp parallel for\n"
                             "    for (int row = 0; row < n; row++) {\n"
                             "        double sum = 0;\n"
                             "        for (int k = 0; k < n; k++)\n"
                             "            sum += a[row * n + k] * v[k];\n"
                             "        w[row] = sum;\n"
                             "    }\n"
                             "}\n";

static const char REPORT[] =
    "Name\tModule\tCoverage run_0 (%)\tMax Time Over Threads run_0 (s)\t"
    "Time w.r.t. Wall Time run_0 (s)\tNb Threads run_0\tDeviation (walltime) run_0\n"
    "►smooth\texec\t50\t5\t5\t8\t0\n"
    "○Loop 1 - kernel.c:3-4 - exec\t\t40\t4\t4\t8\t0\n"
    "○Loop 2 - kernel.c:6-7 - exec\t\t10\t1\t1\t8\t0\n"
    "►multiply._omp_fn.0\texec\t30\t4.5\t3\t8\t1\n"
    "►Loop 3 - kernel.c:15-19 - exec\t\t5\t0.7\t0.5\t8\t0.1\n"
    "○Loop 4 - kernel.c:17-18 - exec\t\t25\t3.8\t2.5\t8\t0.9\n"
    "○gomp_barrier_wait_end\tlibgomp.so.1\t20\t3\t2\t8\t1\n";

void isolate_git(void)
{
    setenv("GIT_CONFIG_GLOBAL", "/dev/null", 1);
    setenv("GIT_CONFIG_NOSYSTEM", "1", 1);
    for (const char *const *name = WORDS("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"); *name;
         name++)
        unsetenv(*name);
}

void commit_all(void)
{
    GIT("add", "--all");
    GIT("commit", "--quiet", "--message", "change");
}

void history_start(void)
{
    isolate_git();
    write_file("app/kernel.c", KERNEL);
    write_file("app/main.c", "int main(void)\n{\n    return 0;\n}\n");
    write_file("report.txt", REPORT);
    GIT("init", "--quiet", "--initial-branch=main");
    commit_all();
    GIT("tag", "profiled");
}

void edit(const char *path, const char *from, const char *to)
{
    const char *text = read_file(path), *found = strstr(text, from);
    REQUIRE(found);
    write_file(
        path, arena_printf(arena, "%.*s%s%s", (int)(found - text), text, to, found + strlen(from)));
}

static bool field_is(json_object *object, const char *key, const char *value)
{
    return same_string(json_object_get_string(json_object_object_get(object, key)), value);
}

static const char *place_of(json_object *result, const char *key, const char *value)
{
    for (size_t i = 0; i < JSON_LENGTH(result, "/sites"); i++) {
        json_object *site = json_at(result, "/sites/%zu", i);
        for (size_t row = 0; row < JSON_LENGTH(site, "/rows"); row++)
            if (field_is(json_at(site, "/rows/%zu", row), key, value))
                return arena_printf(arena, "%s:%d%s", JSON_STRING(site, "/path"),
                                    JSON_INT(site, "/line"),
                                    field_is(site, "edited", "true") ? "*" : "");
    }
    for (size_t i = 0; i < JSON_LENGTH(result, "/unplaced"); i++)
        if (field_is(json_at(result, "/unplaced/%zu/row", i), key, value))
            return JSON_STRING(result, "/unplaced/%zu/reason", i);
    return "hidden";
}

const char *loop_place(json_object *result, int loop_id)
{
    return place_of(result, "loop_id", arena_printf(arena, "%d", loop_id));
}

const char *row_place(json_object *result, const char *name)
{
    return place_of(result, "name", name);
}
