#include "linalg.h"
#include "../threading.h"

#include <stdlib.h>

double *vector_new(int n, double value)
{
    double *x = malloc(n * sizeof *x);
    if (!x)
        abort();

#ifdef USE_OPENMP
#pragma omp parallel for ROW_SCHEDULE
#endif
    for (int i = 0; i < n; i++)
        x[i] = value;
    return x;
}

double vector_dot(int n, const double *x, const double *y)
{
    double sum = 0.0;

#ifdef USE_OPENMP
#pragma omp parallel for reduction(+ : sum) ROW_SCHEDULE
#endif
    for (int i = 0; i < n; i++)
        sum += x[i] * y[i];
    return sum;
}

/* y = a x + b y */
void vector_update(int n, double a, const double *x, double b, double *y)
{
#ifdef USE_OPENMP
#pragma omp parallel for ROW_SCHEDULE
#endif
    for (int i = 0; i < n; i++)
        y[i] = a * x[i] + b * y[i];
}
