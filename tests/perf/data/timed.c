// Times its own loops and regions with the threads' CPU clocks. It prints the seconds of each line
// that is marked "site N".
#include <stdio.h>
#include <time.h>

enum { N = 2048, SITES = 9, ROUNDS = 6 };
static double spent[SITES], a[N], b[N];
static int next[N];

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void add(int site, double start)
{
    double seconds = now() - start;
#pragma omp atomic
    spent[site] += seconds;
}

static inline double iterate(double x, long steps)
{
    for (long i = 0; i < steps; i++) // site 2
        x = 0.5 * x + 1.0 / (x + 2.0);
    return x;
}

__attribute__((noinline)) static double serial(double x) // site 0
{
    double whole = now(), outer = now();
    for (int round = 0; round < ROUNDS; round++) { // site 1
        double start = now();
        x = iterate(x, 1500000);
        add(2, start);
        start = now();
        for (int pass = 0; pass < 10000; pass++) // site 3
            for (int i = 0; i < N; i++)
                a[i] = 0.5 * a[i] + b[i];
        add(3, start);
    }
    add(1, outer);
    double start = now();
    int at = (int)x;
    for (long i = 0; i < 30000000; i++) // site 4
        at = next[at];
    add(4, start);
    add(0, whole);
    return x + at;
}

__attribute__((noinline)) static double parallel(double x)
{
    double sum = 0;
#pragma omp parallel reduction(+ : sum) // site 5
    {
        double whole = now(), start = now();
#pragma omp for nowait
        for (long i = 1; i < 40000000; i++) // site 6
            sum += x / (double)i;
        add(6, start);
        start = now();
        for (long i = 1; i < 5000000; i++) // site 7
            sum = sum / 3.0 + x;
        add(7, start);
        add(5, whole);
    }
#pragma omp parallel reduction(+ : sum) // site 8
    {
        double start = now();
        for (long i = 1; i < 6000000; i++)
            sum = x / (sum + 1.5);
        add(8, start);
    }
    return sum;
}

int main(int count, char **words)
{
    for (int i = 0; i < N; i++) {
        b[i] = i + **words;
        next[i] = (i * 5 + count) % N;
    }
    double result = parallel(serial(count)) + a[count];
    for (int site = 0; site < SITES; site++)
        printf("%d %.6f\n", site, spent[site]);
    return result < 0;
}
