#include "schedule.h"

double exp(double);

void relax(int n, double *a, const double *b, const int *order)
{
#pragma omp parallel for SCHEDULE
    for (int i = 0; i < n; i++)
        a[i] += b[order[i]];
}

double total(int n, const double *a)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i];
    return sum;
}

double square(int n, double *a, const double *b)
{
    double x, last = 0;
    for (int i = 0; i < n; i++) {
        x = b[i];
        last = x * x;
        a[i] = last;
    }
    return last;
}

void decay(int n, double *a)
{
    for (int i = 1; i < n; i++)
        a[i] = exp(a[i - 1]);
}
