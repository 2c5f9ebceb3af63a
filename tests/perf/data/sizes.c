// Loops whose lengths and arrays only the run knows. Each runs for a fixed CPU time, so that it has
// enough samples on any machine.
#include <stdlib.h>
#include <time.h>

// Compilers neither inline a weak function, nor pass constants into it.
#define KERNEL __attribute__((weak)) void
#define REPEAT(call)                                                       \
    for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 4;) \
    call

enum { MANY = 1 << 23, FEW = 2000, IN_ROW = 30 };

KERNEL long_rows(int rows, int n, const double *a, const double *x, double *y)
{
    for (int i = 0; i < rows; i++) { // over long rows
        double s = 0;
        for (int k = 0; k < n; k++) // along a long row
            s += a[i * n + k] * x[k];
        y[i] = s;
    }
}

KERNEL short_rows(int rows, int n, const double *a, const double *x, double *y)
{
    for (int i = 0; i < rows; i++) {
        double s = 0;
        for (int k = 0; k < n; k++) // along a short row
            s += a[i * n + k] * x[k];
        y[i] = 2 * s;
    }
}

KERNEL large_stream(int n, double *y, const double *x)
{
    for (int i = 0; i < n; i++) // through large arrays
        y[i] += 2 * x[i];
}

KERNEL small_stream(int n, double *y, const double *x)
{
    for (int i = 0; i < n; i++) // through small arrays
        y[i] += 3 * x[i];
}

KERNEL blocked(int blocks, int n, int rounds, double *y, const double *x)
{
    for (int block = 0; block < blocks; block++)
        for (int round = 0; round < rounds; round++)
            for (int i = 0; i < n; i++) // through one block
                y[block * n + i] += 4 * x[block * n + i];
}

KERNEL few_columns(int columns, int rows, double *y, const double *x)
{
    for (int j = 0; j < columns; j++)
        for (int i = 0; i < rows; i++) // down one of two columns
            y[i * columns + j] += 5 * x[i * columns + j];
}

KERNEL many_columns(int columns, int rows, double *y, const double *x)
{
    for (int j = 0; j < columns; j++)
        for (int i = 0; i < rows; i++) // down one of many columns
            y[i * columns + j] += 6 * x[i * columns + j];
}

KERNEL sparse(int rows, const int *first, const int *at, const double *a, const double *x, double *y)
{
    for (int i = 0; i < rows; i++) {
        double s = 0;
        for (int k = first[i]; k < first[i + 1]; k++) // along a sparse row
            s += a[k] * x[at[k]];
        y[i] = s;
    }
}

int main(void)
{
    static double a[MANY], x[MANY], y[MANY];
    static int first[MANY], at[MANY];
    for (int i = 0; i < MANY; i++) {
        a[i] = x[i] = y[i] = i;
        first[i] = i * IN_ROW;
        at[i] = rand() % FEW;
    }
    REPEAT(long_rows(5000, 1000, a, x, y));
    REPEAT(short_rows(1000000, 3, a, x, y));
    REPEAT(large_stream(MANY, y, x));
    REPEAT(for (int again = 0; again < 1000; again++) small_stream(FEW, y, x));
    REPEAT(blocked(MANY / 512, 512, 50, y, x));
    REPEAT(few_columns(2, MANY / 2, y, x));
    REPEAT(many_columns(FEW, FEW, y, x));
    REPEAT(sparse(MANY / IN_ROW, first, at, a, x, y));
}
