// As timed.c, for kernels behind a library. A call's time is that of all threads, which wait
// passively.
#include "forall.hpp"

#include <stdio.h>
#include <time.h>

static double spent[5], first[1024], second[1024];

static double now()
{
    timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

__attribute__((noinline)) static void kernels(View<double> a, View<double> b)
{
    double start = now();
    forall(1024, [=](long i) { // site 0
        for (int step = 0; step < 15000; step++)
            a(i) = 1.0 / (a(i) + 2.0);
    });
    spent[0] = now() - start;
    start = now();
    forall(1024, [=](long i) { // site 1
        double x = a(i);
        for (int step = 0; step < 25000; step++)
            x = x / 3.0 + 1.0;
        b(i) = x;
    });
    spent[1] = now() - start;
}

__attribute__((noinline)) static void serial(View<double> a, View<double> b) // site 2
{
    double whole = now(), start = now();
    each(40000000, [=](long i) { a(i) = b(i) / (a(i) + 1.0); }); // site 3
    spent[3] = now() - start;
    start = now();
    for (long i = 0; i < 60000000; i++) // site 4
        b(i) = 0.5 * b(i) + a(i + 1);
    spent[4] = now() - start;
    spent[2] = now() - whole;
}

int main()
{
    kernels({first}, {second});
    serial({first}, {second});
    for (int site = 0; site < 5; site++)
        printf("%d %.6f\n", site, spent[site]);
    return first[1] + second[1] < 0;
}
