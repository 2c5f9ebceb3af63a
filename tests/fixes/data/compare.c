// Runs pairs of functions on the same data, and prints those whose results differ.
// pairs.h has a line PAIR(original, fixed, rounds) for each.
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { E = 128, FLAT = 2048 };
typedef struct {
    double a[E * E], b[E * E], v[E], w[E], f[FLAT], r[E], out[2];
} Data;
enum { COUNT = sizeof(Data) / sizeof(double) };
typedef void Nest(const int *, double *, double *, double *, double *, double *, double *, double *);

#define PAIR(original, fixed, rounds) Nest original##_, fixed##_;
#include "pairs.h"
#undef PAIR

static const struct {
    Nest *original, *fixed;
    const char *name;
    int rounds;
} pairs[] = {
#define PAIR(original, fixed, rounds) {original##_, fixed##_, #fixed, rounds},
#include "pairs.h"
};

static union {
    Data data;
    double all[COUNT];
} start, expected, found;

static void run(Nest *nest, const int *sizes, Data *data)
{
    *data = start.data;
    nest(sizes, data->a, data->b, data->v, data->w, data->f, data->r, data->out);
}

static int agree(int rounds)
{
    if (memcmp(expected.all, found.all, sizeof found.all) == 0)
        return 1;
    for (int i = 0; rounds && i < COUNT; i++)
        if (expected.all[i] != found.all[i] &&
            !(fabs(expected.all[i] - found.all[i]) <= 1e-10 * expected.all[i]))
            return 0;
    return rounds;
}

int main(void)
{
    static const int sizes[][2] = {{7, 6}, {5, 7}, {2, 3}, {1, 1}, {0, 4}, {4, 0}};
    for (int i = 0; i < COUNT; i++)
        start.all[i] = 1 + (i * 7919 % 1009) / 1013.0;
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        for (size_t k = 0; k < sizeof sizes / sizeof *sizes; k++) {
            run(pairs[i].original, sizes[k], &expected.data);
            run(pairs[i].fixed, sizes[k], &found.data);
            if (!agree(pairs[i].rounds)) {
                printf("%s with n = %d, m = %d\n", pairs[i].name, sizes[k][0], sizes[k][1]);
                break;
            }
        }
    }
    return 0;
}
