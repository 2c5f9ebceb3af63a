#include "examples.h"

#include <stdio.h>
#include <string.h>

const Frame IN_C = {"k.c",
                    "#include <errno.h>\n#include <math.h>\n#include <stdio.h>\n"
                    "#define AREA h * h\n#define TWICE(x) ((x) + (x))\n#define SIZE(g) ((g)->nx)\n"
                    "#define EACH(i) for (i = 0; i < n; i++)\n"
                    "typedef double real;\n"
                    "struct grid { int nx, ny, *cell; double *u, h; struct grid *next; };\n"
                    "double a[99][99], b[99][99], x[99], y[99], scratch[99], total;\n"
                    "#pragma omp threadprivate(scratch)\n"
                    "static double shared_out(double v)\n{\n#pragma omp barrier\n    return v;\n}\n"
                    "static double twice(double v) { return 2 * v; }\n",
                    "double %s(int n, int m, double h, float *f, real *p, real *q, struct grid *g, "
                    "struct grid *o)\n"
                    "{\n    int i, j, k = 0;\n    double s = 0, t = 0;\n",
                    "    return s + k;\n}\n"};

const Frame IN_CXX = {
    "k.cpp",
    "#include <cmath>\n#include <vector>\n"
    "struct Field {\n    double *data;\n    int nx;\n"
    "    double &operator()(int i, int j) { return data[i + j * nx]; }\n};\n"
    "static double first_seen(double v) { static double first = v; return first; }\n"
    "double a[99][99];\n",
    "double %s(int n, int m, double h, std::vector<double> &v, std::vector<double> &w, Field &f)\n"
    "{\n    double s = 0;\n",
    "    return s;\n}\n"};

const Frame IN_FREE_FORM = {
    "k.f90", "module work\n  real(8) :: scratch(99)\n  !$omp threadprivate(scratch)\nend module\n",
    "subroutine %s(n, m, h, a, b, x, y, z, r, s, extra)\n  use work\n  implicit none\n"
    "  integer :: n, m, i, j\n  integer, optional :: extra\n  real(4) :: r(n)\n"
    "  real(8) :: h, s, t, a(n, m), b(n, m), x(n), y(m)\n  complex(8) :: z(n)\n",
    "end subroutine\n"};

const Frame IN_FIXED_FORM = {"k.f", "",
                             "      SUBROUTINE %s(N, M, H, A, X, Y, S)\n"
                             "      IMPLICIT DOUBLE PRECISION (A-H, O-Z)\n"
                             "      DIMENSION A(N, M), X(N), Y(M)\n",
                             "      END\n"};

static const Construct *chosen_loop(const Construct *function, RemedyKind kind)
{
    const Construct *chosen = NULL;
    ARRAY_EACH (each, &function->file->outline->constructs)
        if ((*each)->kind == CONSTRUCT_LOOP && construct_holds(function, *each) &&
            (!chosen || kind != REMEDY_PARALLEL))
            chosen = *each;
    REQUIRE(chosen);
    return chosen;
}

// The example's part of the fixed function, after what the fix assumes.
static const char *outcome(const Frame *frame, const char *name, const char *fixed, const Fix *fix)
{
    size_t head = strlen(frame->head) - strlen("%s") + strlen(name);
    Strings assumed = assumption_names(arena, fix->assumes);
    return arena_printf(
        arena, "%s%.*s",
        assumed.count ? arena_printf(arena, "[%s]\n", join_strings(arena, &assumed, " ")) : "",
        (int)(strlen(fixed) + 1 - head - strlen(frame->tail)), fixed + head);
}

static const char *function_text(const Frame *frame, const char *name, const char *body)
{
    const char *mark = strstr(frame->head, "%s");
    return arena_printf(arena, "%.*s%s%s%s%s", (int)(mark - frame->head), frame->head, name,
                        mark + strlen("%s"), body, frame->tail);
}

void check_examples(const Frame *frame, RemedyKind kind, const Rewrite *examples, size_t count)
{
    Text source = {.arena = arena}, fixed = {.arena = arena}, failures = {.arena = arena};
    Strings names = {0};
    text_add(&source, frame->prelude);
    text_add(&fixed, frame->prelude);
    for (size_t i = 0; i < count; i++) {
        ARRAY_PUSH(arena, &names, arena_printf(arena, "kernel%zu", i));
        text_add(&source, function_text(frame, names.items[i], examples[i].before));
    }
    Analysed analysed = analyse_functions(frame->path, text_string(&source), &names);
    Remedy *remedies = ARENA_NEW_ARRAY(arena, Remedy, count);
    for (size_t i = 0; i < count; i++)
        remedies[i] =
            (Remedy){kind, chosen_loop(analysed.hotspots->ranked.items[i]->construct, kind)};
    Hints hints = offers_for(&analysed, remedies, count);
    for (size_t i = 0; i < count; i++) {
        const Fix *fix = hints.items[i]->fix;
        const char *text = fix ? function_after(analysed.hotspots->ranked.items[i]->construct,
                                                &(Fixes){&fix, 1, 1})
                               : "";
        const char *found = fix ? outcome(frame, names.items[i], text, fix) : NULL;
        text_addf(&fixed, "%s\n", text);
        // A loop that is not understood would get no fix, whatever the example is about.
        if (!loops_facts(analysed.loops, remedies[i].loop))
            found = "no facts\n";
        if (!same_string(found, examples[i].after))
            text_addf(&failures, "%sbecame\n%s\n", examples[i].before, found ? found : "nothing\n");
    }
    if (failures.length) {
        fputs(text_string(&failures), stderr);
        test_fail("the examples above differ");
    }
    write_file(frame->path, text_string(&fixed));
    RUN("gcc", "-fopenmp", "-fsyntax-only", "-DUSE_THREADS", frame->path);
    remove(frame->path);
}
