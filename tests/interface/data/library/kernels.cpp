#include "each.hpp"

void kernels(double *a, int n)
{
    each(n, [=](int i) { a[i] = 0; });
    each(n, [=](int i) { a[i] = 1; });
}

void setup(double *a) { *a = 0; }
void finish(double *a) { *a = 1; }

void clear(double *a, int n)
{
#if GPU
#pragma omp target teams distribute
#else
#pragma omp parallel for
#endif
    for (int i = 0; i < n; i++)
        a[i] = 0;
}
